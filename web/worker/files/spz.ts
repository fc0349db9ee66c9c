/** Takes the compression off Niantic's SPZ. Nothing is unpacked beyond the size that its header gives. */
import { damaged, messageOf, RigError } from '../../api/errors.js';
import { checkSplats } from '../../api/limits.js';
import { headOf, wordsOf } from './bytes.js';
import { cutShort, overlong, unzstdInto } from './zstd.js';

const HEADER_BYTES = 16;
const FIRST_WITH_ZSTD = 4;
const NEWEST = 4;
const MAX_DEGREE = 4;
const ZSTD_HEADER_BYTES = 32;
/** Deflate grows at most about a thousandfold, so no piece unpacks to more than 64 MB. */
const PIECE_BYTES = 2 ** 16;
/** The allowance for extension records, which follow the splats in a gzip file. */
const MAX_TRAILING_BYTES = 2 ** 24;

/** The size of each attribute's stream, and room for them all after a copy of the header. */
function layOut(header: Uint8Array): { version: number; sizes: number[]; unpacked: Uint8Array } {
  if (header.length < HEADER_BYTES) throw cutShort();
  const words = wordsOf(header);
  const [version, count, degree] = [words.getUint32(4, true), words.getUint32(8, true), words.getUint8(12)];
  if (version < 1 || version > NEWEST) {
    throw new RigError(
      'UNSUPPORTED_FORMAT',
      `It is SPZ version ${version}, and Marrow reads 1 to ${NEWEST}. Export it as PLY.`,
    );
  }
  checkSplats(count);
  if (degree > MAX_DEGREE) throw damaged(`its harmonics claim degree ${degree}`);
  const sizes = [version === 1 ? 6 : 9, 1, 3, 3, version < 3 ? 3 : 4, 3 * degree * (degree + 2)]
    .map((each) => each * count)
    .filter(Boolean);
  const unpacked = new Uint8Array(sizes.reduce((sum, size) => sum + size, HEADER_BYTES));
  unpacked.set(header.subarray(0, HEADER_BYTES));
  return { version, sizes, unpacked };
}

async function* gunzip(bytes: Uint8Array): AsyncGenerator<Uint8Array> {
  const { readable, writable } = new DecompressionStream('gzip');
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  const feed = async () => {
    for (let at = 0; at < bytes.length; at += PIECE_BYTES)
      await writer.write(bytes.slice(at, at + PIECE_BYTES));
    await writer.close();
  };
  // The reader meets the same fault.
  feed().catch(() => {});
  try {
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) yield piece.value;
  } finally {
    reader.cancel().catch(() => {});
  }
}

async function unpackGzip(bytes: Uint8Array, isNamedSpz: boolean): Promise<Uint8Array | undefined> {
  let unpacked: Uint8Array | undefined;
  let start = new Uint8Array();
  let filled = 0;
  try {
    for await (let piece of gunzip(bytes)) {
      if (!unpacked) {
        piece = start = Uint8Array.from([...start, ...piece]);
        if (start.length < HEADER_BYTES) continue;
        if (headOf(start, 4) !== 'NGSP') return undefined;
        ({ unpacked } = layOut(start));
      }
      if (filled < unpacked.length) unpacked.set(piece.subarray(0, unpacked.length - filled), filled);
      filled += piece.length;
      if (filled > unpacked.length + MAX_TRAILING_BYTES) throw overlong();
    }
  } catch (error) {
    if (error instanceof RigError) throw error;
    if (unpacked || isNamedSpz)
      throw damaged(`it is cut short, or its gzip data is wrong (${messageOf(error)})`);
  }
  if (unpacked && filled < unpacked.length) throw cutShort();
  return unpacked;
}

async function unpackZstd(bytes: Uint8Array): Promise<Uint8Array> {
  const { version, sizes, unpacked } = layOut(bytes);
  // Some programs save the earlier versions without their gzip.
  if (version < FIRST_WITH_ZSTD) return bytes;
  if (bytes.length < ZSTD_HEADER_BYTES) throw cutShort();
  const words = wordsOf(bytes);
  const table = words.getUint32(16, true);
  let at = table + 16 * sizes.length;
  if (words.getUint8(15) !== sizes.length) throw damaged('its count of streams does not match its header');
  if (at > bytes.length) throw cutShort();
  const streams = sizes.map((size, stream) => {
    const [stored = 0, claimed] = [0, 8].map((field) =>
      Number(words.getBigUint64(table + 16 * stream + field, true)),
    );
    if (claimed !== size) throw damaged("a stream's size does not match its header");
    at += stored;
    if (at > bytes.length) throw cutShort();
    return { size, frame: bytes.subarray(at - stored, at) };
  });
  let filled = HEADER_BYTES;
  for (const { size, frame } of streams) {
    await unzstdInto(unpacked.subarray(filled, filled + size), frame);
    filled += size;
  }
  return unpacked;
}

/** As readSpz in wasm/formats/splat/packed.h takes it. Undefined for a gzip of anything else. */
export function unpackSpz(bytes: Uint8Array, isNamedSpz: boolean): Promise<Uint8Array | undefined> {
  return headOf(bytes, 4) === 'NGSP' ? unpackZstd(bytes) : unpackGzip(bytes, isNamedSpz);
}
