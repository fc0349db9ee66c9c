import { checkTextSize } from './limits.js';

const PIECE_BYTES = 1 << 20;

/** The formats do not declare one. Windows writes UTF-16 with a byte order mark, or else Latin-1. */
export function encodingOf(bytes: Uint8Array): string {
  const mark = String.fromCharCode(...bytes.subarray(0, 2));
  if (mark === '\xff\xfe') return 'utf-16le';
  if (mark === '\xfe\xff') return 'utf-16be';
  return isUtf8(bytes) ? 'utf-8' : 'latin1';
}

/** In pieces, as a file may be longer than a string can be. */
function isUtf8(bytes: Uint8Array): boolean {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  try {
    for (let at = 0; at < bytes.length; at += PIECE_BYTES)
      decoder.decode(bytes.subarray(at, at + PIECE_BYTES), { stream: at + PIECE_BYTES < bytes.length });
    return true;
  } catch {
    return false;
  }
}

/** All bytes become text here, so that a name in a material file matches the same name in a zip. */
export function decodeText(bytes: Uint8Array): string {
  checkTextSize(bytes.length);
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}
