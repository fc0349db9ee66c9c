import { MAX_PIXELS } from '../../api/limits.js';
import type { Pixels } from '../../api/types/calls.js';
import { wordsOf } from './bytes.js';

const HEADER_SIZE = 18;
const [TRUE_COLOUR, GREY, PACKED] = [2, 3, 8];
const [FROM_RIGHT, FROM_TOP, ALPHA_BITS] = [0x10, 0x20, 0x0f];
const LONGEST_RUN = 128;

/** Truevision TGA in true colour or grey, packed or not. Undefined for any other kind, and if cut short. */
export function decodeTga(bytes: Uint8Array): Pixels | undefined {
  if (bytes.length < HEADER_SIZE) return undefined;
  const header = wordsOf(bytes);
  const [kind, layout] = [header.getUint8(2), header.getUint8(17)];
  const [width, height, size] = [
    header.getUint16(12, true),
    header.getUint16(14, true),
    header.getUint8(16) / 8,
  ];
  const isKnown =
    (kind & ~PACKED) === TRUE_COLOUR ? size === 3 || size === 4 : (kind & ~PACKED) === GREY && size === 1;
  const count = width * height;
  if (
    !isKnown ||
    header.getUint8(1) !== 0 ||
    count === 0 ||
    count > Math.min(MAX_PIXELS, LONGEST_RUN * bytes.length)
  )
    return undefined;
  const hasAlpha = size === 4 && (layout & ALPHA_BITS) > 0;
  const data = new Uint8Array(4 * count);
  let at = HEADER_SIZE + header.getUint8(0);
  for (let pixel = 0; pixel < count; ) {
    // A packet is a run of one value, or that many values.
    const packet = kind & PACKED ? (bytes[at++] ?? 0) : undefined;
    const isRun = packet !== undefined && packet >= LONGEST_RUN;
    const end = Math.min(count, packet === undefined ? count : pixel + (packet % LONGEST_RUN) + 1);
    for (; pixel < end; pixel++) {
      if (at + size > bytes.length) return undefined;
      const [column, row] = [pixel % width, Math.floor(pixel / width)];
      const to =
        4 *
        ((layout & FROM_TOP ? row : height - 1 - row) * width +
          (layout & FROM_RIGHT ? width - 1 - column : column));
      for (let channel = 0; channel < 3; channel++)
        data[to + channel] = bytes[size === 1 ? at : at + 2 - channel] ?? 0;
      data[to + 3] = hasAlpha ? (bytes[at + 3] ?? 0) : 255;
      if (!isRun || pixel === end - 1) at += size;
    }
  }
  return { width, height, data };
}
