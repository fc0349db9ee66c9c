import { checkSize, messageOf, RigError } from '../errors.js';
import type { Entry } from './folder.js';

/** The first bytes as a string of one character each, for matching signatures. */
export const headOf = (bytes: Uint8Array, length: number) =>
  String.fromCharCode(...bytes.subarray(0, length));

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

/** Text that Windows saved as UTF-16 becomes UTF-8. Anything else passes through. */
export function withoutUtf16(bytes: Uint8Array): Uint8Array {
  const head = headOf(bytes, 2);
  if (head !== '\xff\xfe' && head !== '\xfe\xff') return bytes;
  return new TextEncoder().encode(
    new TextDecoder(head[0] === '\xff' ? 'utf-16le' : 'utf-16be').decode(bytes),
  );
}

/** UTF-8 if it is valid, else Latin-1. */
export function decodeText(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder('latin1').decode(bytes);
  }
}

/** Undefined when the URI is malformed. */
export function decodeDataUri(uri: string): Uint8Array | undefined {
  const comma = uri.indexOf(',');
  const unescaped = uri
    .slice(comma + 1)
    .replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  try {
    const text = uri.slice(0, comma).endsWith(';base64') ? atob(unescaped) : unescaped;
    const bytes = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
    return bytes;
  } catch {
    return undefined;
  }
}
