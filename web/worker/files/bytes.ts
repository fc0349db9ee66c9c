import { checkSize, messageOf, RigError } from '../../api/errors.js';
import { decodeText, encodingOf } from '../../api/text.js';
import type { Entry } from './folder.js';

/** The first bytes as a string of one character each, for matching signatures. */
export const headOf = (bytes: Uint8Array, length: number) =>
  String.fromCharCode(...bytes.subarray(0, length));

export const wordsOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** `subject` opens the sentence of an error. */
export function readEntry(entry: Entry, subject: string): Uint8Array {
  try {
    checkSize(entry.size, subject);
    return entry.read();
  } catch (error) {
    if (error instanceof RigError) throw error;
    throw new RigError(
      'MISSING_FILE',
      `${subject} cannot be read (${messageOf(error)}). Check that it is there and yours to read.`,
    );
  }
}

/** The core reads only UTF-8. A text file is converted, as is a PLY's header, and binary data is left alone. */
export function asUtf8(bytes: Uint8Array): Uint8Array {
  const head = headOf(bytes, 16_384);
  const isBinary = head.includes('\0') && !/^(\xff\xfe|\xfe\xff)/.test(head);
  const end = /^ply\s.*?end_header/s.exec(head)?.[0].length ?? (isBinary ? 0 : bytes.length);
  if (encodingOf(bytes.subarray(0, end)) === 'utf-8') return bytes;
  const text = new TextEncoder().encode(decodeText(bytes.subarray(0, end)));
  const converted = new Uint8Array(text.length + bytes.length - end);
  converted.set(text);
  converted.set(bytes.subarray(end), text.length);
  return converted;
}

/** Not by `replace`, whose list of matches can outgrow what the engine survives. */
function unescaped(text: string): Uint8Array {
  const bytes = new Uint8Array(text.length);
  let filled = 0;
  for (let at = 0; at < text.length; at++) {
    const hex = text[at] === '%' && /^[\da-f]{2}$/i.exec(text.slice(at + 1, at + 3))?.[0];
    bytes[filled++] = hex ? Number.parseInt(hex, 16) : text.charCodeAt(at);
    if (hex) at += 2;
  }
  return bytes.subarray(0, filled);
}

/** Undefined when the URI is malformed. */
export function decodeDataUri(uri: string): Uint8Array | undefined {
  const comma = uri.indexOf(',');
  const data = uri.slice(comma + 1);
  if (!uri.slice(0, comma).endsWith(';base64')) return unescaped(data);
  try {
    const text = atob(data.includes('%') ? decodeURIComponent(data) : data);
    const bytes = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
    return bytes;
  } catch {
    return undefined;
  }
}
