/** Zstandard (RFC 8878), in time and memory that the expected size bounds. */
import { damaged, messageOf, RigError } from '../../api/errors.js';
import { headOf } from './bytes.js';

/** The reference decoder's limit. */
const MAX_WINDOW_BYTES = 2 ** 27;
// The decoder moves its whole window for each block, however small. This allows that window, and blocks a
// quarter of their usual size.
const MAX_MOVES_PER_BYTE = 4096;
const [SINGLE_SEGMENT, HAS_CHECKSUM, REPEATED] = [0x20, 0x04, 1];

export const cutShort = () => damaged('it is cut short');
export const overlong = () => damaged('it unpacks to more than its header says');

const numberAt = (bytes: Uint8Array, at: number, length: number) =>
  bytes.subarray(at, at + length).reduceRight((number, byte) => 256 * number + byte, 0);

/** The frame that `bytes` start with. */
function measureFrame(bytes: Uint8Array): { window: number; blocks: number; length: number } {
  if (headOf(bytes, 4) !== '\x28\xb5\x2f\xfd') throw damaged('its zstd data is wrong');
  const [flags = 0, descriptor = 0] = bytes.subarray(4, 6);
  const isSingle = (flags & SINGLE_SEGMENT) > 0;
  const sizeAt = (isSingle ? 5 : 6) + ((1 << (flags & 3)) >> 1);
  const sizeLength = flags >> 6 > 0 || isSingle ? 1 << (flags >> 6) : 0;
  let [at, blocks] = [sizeAt + sizeLength, 0];
  for (let isLast = false; !isLast; blocks++) {
    const header = numberAt(bytes, at, 3);
    isLast = header % 2 === 1;
    at += 3 + (((header >> 1) & 3) === REPEATED ? 1 : header >> 3);
    if (at > bytes.length) throw cutShort();
  }
  const window = isSingle ? numberAt(bytes, sizeAt, sizeLength) : 2 ** (10 + (descriptor >> 3));
  return { window, blocks, length: at + (flags & HAS_CHECKSUM ? 4 : 0) };
}

/** Throws unless the frames fill `target` exactly. */
export async function unzstdInto(target: Uint8Array, frames: Uint8Array): Promise<void> {
  for (let at = 0, moves = 0; at < frames.length; ) {
    const { window, blocks, length } = measureFrame(frames.subarray(at));
    moves += window * blocks;
    const maxWindow = Math.max(target.length, MAX_WINDOW_BYTES);
    if (window > maxWindow || moves > 2 * maxWindow + MAX_MOVES_PER_BYTE * target.length) throw overlong();
    at += length;
  }
  const { Decompress } = await import('fzstd');
  let filled = 0;
  try {
    new Decompress((block) => {
      if (filled + block.length > target.length) throw overlong();
      target.set(block, filled);
      filled += block.length;
    }).push(frames, true);
  } catch (error) {
    throw error instanceof RigError ? error : damaged(`its zstd data is wrong (${messageOf(error)})`);
  }
  if (filled < target.length) throw cutShort();
}
