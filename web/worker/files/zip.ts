/** Zip and Zip64 (PKWARE's APPNOTE). fflate's own reader unpacks on past a size that lies. */
import { damaged, messageOf, RigError } from '../../api/errors.js';
import { checkUnzipped, checkZipEntries } from '../../api/limits.js';
import { decodeText } from '../../api/text.js';
import { wordsOf } from './bytes.js';
import { type Entry, normalise } from './folder.js';
import { inflateInto } from './inflate.js';

const [END, END_LOCATOR, ENTRY] = [0x06054b50, 0x07064b50, 0x02014b50];
const [END_BYTES, LOCATOR_BYTES, ENTRY_BYTES, LOCAL_BYTES] = [22, 20, 46, 30];
const [STORED, DEFLATED] = [0, 8];
const ZIP64_FIELD = 1;

interface Stored {
  name: string;
  isLocked: boolean;
  method: number;
  size: number;
  packedSize: number;
  start: number;
}

const longAt = (words: DataView, at: number) => Number(words.getBigUint64(at, true));

/** A read past the end throws, and means the same as any other fault. */
function orDamaged<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw error instanceof RigError ? error : damaged(`the zip cannot be unpacked (${messageOf(error)})`);
  }
}

function findDirectory(words: DataView): { count: number; start: number } {
  // A comment of up to 64 kB may follow the last record.
  const last = words.byteLength - END_BYTES;
  for (let at = last; at >= Math.max(0, last - 0xffff); at--) {
    if (words.getUint32(at, true) !== END) continue;
    if (at < LOCATOR_BYTES || words.getUint32(at - LOCATOR_BYTES, true) !== END_LOCATOR)
      return { count: words.getUint16(at + 10, true), start: words.getUint32(at + 16, true) };
    const end = longAt(words, at - 12);
    return { count: longAt(words, end + 32), start: longAt(words, end + 48) };
  }
  throw new Error('it is cut short');
}

/** The size, packed size and start of the entry at `entry`. Those that are full are in its Zip64 field. */
function placeOf(words: DataView, entry: number, fields: number, end: number): number[] {
  let at = fields;
  while (at + 4 <= end && words.getUint16(at, true) !== ZIP64_FIELD) at += 4 + words.getUint16(at + 2, true);
  let taken = 0;
  return [24, 20, 42].map((offset) => {
    const short = words.getUint32(entry + offset, true);
    return short === 0xffffffff && at + 4 <= end ? longAt(words, at + 4 + 8 * taken++) : short;
  });
}

function readDirectory(zip: Uint8Array): Stored[] {
  const words = wordsOf(zip);
  let { count, start: at } = findDirectory(words);
  checkZipEntries(count);
  return Array.from({ length: count }, () => {
    if (words.getUint32(at, true) !== ENTRY) throw new Error('its list of files is broken');
    const fields = at + ENTRY_BYTES + words.getUint16(at + 28, true);
    const end = fields + words.getUint16(at + 30, true);
    const [size = 0, packedSize = 0, start = 0] = placeOf(words, at, fields, end);
    const name = decodeText(zip.subarray(at + ENTRY_BYTES, fields));
    const [isLocked, method] = [words.getUint16(at + 8, true) % 2 === 1, words.getUint16(at + 10, true)];
    at = end + words.getUint16(at + 32, true);
    return { name, isLocked, method, size, packedSize, start };
  });
}

function unpack(zip: Uint8Array, { name, isLocked, method, size, packedSize, start }: Stored): Uint8Array {
  if (isLocked) throw new Error('it has a password');
  if (method !== STORED && method !== DEFLATED) throw new Error(`its compression is of type ${method}`);
  const words = wordsOf(zip);
  const first = start + LOCAL_BYTES + words.getUint16(start + 26, true) + words.getUint16(start + 28, true);
  const packed = zip.subarray(first, first + packedSize);
  const bytes = method === STORED ? packed : new Uint8Array(size);
  if ((method === STORED ? packed.length : inflateInto(bytes, packed)) === size) return bytes;
  throw new Error(`"${name}" is not of its stated size`);
}

/** Each file is unpacked only when read. Entries may share their data, so all reads have one limit. */
export function listZip(zip: Uint8Array, prefix: string): Entry[] {
  let total = 0;
  const read = (stored: Stored) => {
    total += Math.max(stored.size, stored.packedSize);
    checkUnzipped(total);
    return orDamaged(() => unpack(zip, stored));
  };
  return orDamaged(() => readDirectory(zip))
    .filter(({ name }) => !/[\\/]$/.test(name))
    .map((stored) => ({
      path: prefix + normalise(stored.name),
      size: stored.size,
      packedSize: stored.packedSize,
      read: () => read(stored),
    }));
}
