/** Pictures as pixels. Each codec loads when first needed. */
import type { Pixels } from '../fit/types.js';
import { headOf } from './bytes.js';

// A file of a few bytes may claim any size. This is 8,192 squared.
export const MAX_PIXELS = 2 ** 26;

// The channels of glTF's packed map.
export const [ROUGHNESS, METALNESS] = [1, 2];

const SIGNATURES = {
  'image/png': /^\x89PNG/,
  'image/jpeg': /^\xff\xd8\xff/,
  'image/webp': /^RIFF.{4}WEBP/s,
  'image/ktx2': /^\xabKTX 20/,
  'image/avif': /^.{4}ftypavi/s,
  'image/vnd-ms.dds': /^DDS /,
};

export const IMAGE_TYPES = Object.keys(SIGNATURES);

export const imageTypeOf = (bytes: Uint8Array) =>
  Object.entries(SIGNATURES).find(([, start]) => start.test(headOf(bytes, 12)))?.[0];

/** One value a pixel, from rows that pack several into a byte. */
function unpack(data: ArrayLike<number>, width: number, height: number, depth: number): Uint8Array {
  const stride = Math.ceil((width * depth) / 8);
  return new Uint8Array(width * height).map((_, pixel) => {
    const bit = (pixel % width) * depth;
    const byte = data[Math.floor(pixel / width) * stride + (bit >> 3)] ?? 0;
    return (byte >> (8 - depth - (bit & 7))) & (2 ** depth - 1);
  });
}

type Png = typeof import('fast-png');

function decodePng(png: Png, bytes: Uint8Array): Pixels | undefined {
  const header = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (header.getUint32(16) * header.getUint32(20) > MAX_PIXELS) return undefined;
  const { width, height, data, depth, channels, palette } = png.decode(bytes);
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

/**
 * Gives a function that decodes a PNG or a JPEG to RGBA, at sixteen bits if the file has them. Its result is
 * undefined for any other format, and for a picture that is damaged or over `MAX_PIXELS`.
 */
export async function loadImageDecoder(): Promise<(bytes: Uint8Array) => Pixels | undefined> {
  const [png, { default: jpeg }] = await Promise.all([import('fast-png'), import('jpeg-js')]);
  const limits = { maxResolutionInMP: MAX_PIXELS / 1e6, maxMemoryUsageInMB: 2048 };
  return (bytes) => {
    const type = imageTypeOf(bytes);
    try {
      if (type === 'image/png') return decodePng(png, bytes);
      return type === 'image/jpeg' ? jpeg.decode(bytes, { useTArray: true, ...limits }) : undefined;
    } catch {
      return undefined;
    }
  };
}

export const decodeImage = async (bytes: Uint8Array) => (await loadImageDecoder())(bytes);

/** The length of `data` tells a grey picture, and one without alpha. */
export async function loadPngEncoder(): Promise<(pixels: Pixels) => Uint8Array<ArrayBuffer>> {
  const { encode } = await import('fast-png');
  return ({ width, height, data }) => {
    const depth = data instanceof Uint16Array ? 16 : 8;
    return new Uint8Array(encode({ width, height, data, depth, channels: data.length / (width * height) }));
  };
}

export const encodePng = async (pixels: Pixels) => (await loadPngEncoder())(pixels);
