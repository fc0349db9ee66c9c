import { decode } from 'fast-png';
import { zlibSync } from 'fflate';
import { MAX_PIXELS } from '../../api/limits.js';
import type { Pixels } from '../../api/types/calls.js';
import { headOf, wordsOf } from './bytes.js';
import { inflateInto } from './inflate.js';

// The signature and the first chunk.
const HEAD_BYTES = 33;
const ZLIB_HEAD_BYTES = 2;
// By colour type.
const CHANNELS = [1, 1, 3, 1, 2, 1, 4];

/** One value a pixel, from rows that pack several into a byte. */
function unpack(data: ArrayLike<number>, width: number, height: number, depth: number): Uint8Array {
  const stride = Math.ceil((width * depth) / 8);
  return new Uint8Array(width * height).map((_, pixel) => {
    const bit = (pixel % width) * depth;
    const byte = data[Math.floor(pixel / width) * stride + (bit >> 3)] ?? 0;
    return (byte >> (8 - depth - (bit & 7))) & (2 ** depth - 1);
  });
}

function chunkOf(type: string, data: Uint8Array): Uint8Array[] {
  const head = new TextEncoder().encode(`size${type}`);
  wordsOf(head).setUint32(0, data.length);
  return [head, data, new Uint8Array(4)];
}

/** The chunks that make the picture, with those of its pixels joined. */
function readChunks(bytes: Uint8Array): { palette: Uint8Array[]; stream: Uint8Array } {
  const palette = new Map<string, Uint8Array[]>();
  const stream = new Uint8Array(bytes.length);
  let filled = 0;
  for (let at = HEAD_BYTES; ; ) {
    const [size, type] = [wordsOf(bytes).getUint32(at), headOf(bytes.subarray(at + 4), 4)];
    if (type === 'IEND') return { palette: [...palette.values()].flat(), stream: stream.subarray(0, filled) };
    const data = bytes.subarray(at + 8, at + 8 + size);
    if ((type === 'PLTE' || type === 'tRNS') && size <= 3 * 256) palette.set(type, chunkOf(type, data));
    if (type === 'IDAT') {
      stream.set(data, filled);
      filled += data.length;
    }
    at += 12 + size;
  }
}

/** fast-png unpacks whatever it meets, so it gets only the pixels that the header has room for, unpacked. */
function withinBounds(bytes: Uint8Array): Uint8Array | undefined {
  const header = wordsOf(bytes);
  const [width, height, depth] = [header.getUint32(16), header.getUint32(20), header.getUint8(24)];
  if (headOf(bytes.subarray(12), 4) !== 'IHDR' || depth > 16) return undefined;
  if (width * height === 0 || width * height > MAX_PIXELS) return undefined;
  const least = height * (1 + Math.ceil((width * depth * (CHANNELS[header.getUint8(25)] ?? 1)) / 8));
  // Interlacing makes nearly twice the rows, each with its filter's byte and its padding.
  const rows = new Uint8Array(least + 3 * height + 14);
  const { palette, stream } = readChunks(bytes);
  const filled = inflateInto(rows, stream.subarray(ZLIB_HEAD_BYTES));
  if (filled < least) return undefined;
  const pixels = chunkOf('IDAT', zlibSync(rows.subarray(0, filled), { level: 0 }));
  const parts = [bytes.subarray(0, HEAD_BYTES), ...palette, ...pixels, ...chunkOf('IEND', new Uint8Array())];
  const file = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let at = 0;
  for (const part of parts) {
    file.set(part, at);
    at += part.length;
  }
  return file;
}

/** RGBA, at sixteen bits if the file has them. It throws, or gives nothing, for a damaged or huge picture. */
export function decodePng(bytes: Uint8Array): Pixels | undefined {
  const file = withinBounds(bytes);
  if (!file) return undefined;
  const { width, height, data, depth, channels, palette } = decode(file);
  const values = depth < 8 ? unpack(data, width, height, depth) : data;
  const rgba = new (depth === 16 ? Uint16Array : Uint8Array)(4 * width * height);
  const full = depth === 16 ? 0xffff : 0xff;
  const gain = full / (2 ** depth - 1);
  const isIndexed = palette !== undefined && channels === 1;
  for (let pixel = 0, at = 0; pixel < rgba.length; pixel += 4, at += channels) {
    const colour = isIndexed ? palette[values[at] ?? 0] : undefined;
    for (let channel = 0; channel < 3; channel++)
      rgba[pixel + channel] = colour?.[channel] ?? gain * (values[channels < 3 ? at : at + channel] ?? 0);
    rgba[pixel + 3] = (channels % 2 === 0 ? values[at + channels - 1] : colour?.[3]) ?? full;
  }
  return { width, height, data: rgba };
}
