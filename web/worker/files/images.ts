/** Pictures as pixels. Each codec loads when first needed. */

import { MAX_PIXELS } from '../../api/limits.js';
import type { Pixels } from '../../api/types/calls.js';
import { headOf } from './bytes.js';

// The channels of glTF's packed map.
export const [ROUGHNESS, METALNESS] = [1, 2];
export const ALPHA = 3;

const JPEG_QUALITY = 90;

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

/**
 * Gives a function that decodes a PNG or a JPEG to RGBA, at sixteen bits if the file has them. Its result is
 * undefined for any other format, and for a picture that is damaged or over `MAX_PIXELS`.
 */
export async function loadImageDecoder(): Promise<(bytes: Uint8Array) => Pixels | undefined> {
  const [{ decodePng }, { default: jpeg }] = await Promise.all([import('./png.js'), import('jpeg-js')]);
  const limits = { maxResolutionInMP: MAX_PIXELS / 1e6, maxMemoryUsageInMB: 2048 };
  return (bytes) => {
    const type = imageTypeOf(bytes);
    try {
      if (type === 'image/png') return decodePng(bytes);
      return type === 'image/jpeg' ? jpeg.decode(bytes, { useTArray: true, ...limits }) : undefined;
    } catch {
      return undefined;
    }
  };
}

export const decodeImage = async (bytes: Uint8Array) => (await loadImageDecoder())(bytes);

/** At eight bits. */
export const toBytes = ({ data, ...size }: Pixels): Pixels => ({
  ...size,
  data: data instanceof Uint16Array ? Uint8Array.from(data, (value) => value >> 8) : data,
});

/** Whether any of an RGBA picture at eight bits shows through. */
export const isClear = ({ data }: Pixels) => data.some((value, at) => at % 4 === ALPHA && value < 255);

/** The length of `data` tells a grey picture, and one without alpha. */
export async function loadPngEncoder(): Promise<
  (pixels: Pixels, text?: Record<string, string>) => Uint8Array<ArrayBuffer>
> {
  const { encode } = await import('fast-png');
  return ({ width, height, data }, text) => {
    const depth = data instanceof Uint16Array ? 16 : 8;
    return new Uint8Array(
      encode({ width, height, data, depth, text, channels: data.length / (width * height) }),
    );
  };
}

export const encodePng = async (pixels: Pixels, text?: Record<string, string>) =>
  (await loadPngEncoder())(pixels, text);

/** Of RGBA at eight bits. */
export async function encodeJpeg(pixels: Pixels): Promise<Uint8Array> {
  const { default: jpeg } = await import('jpeg-js');
  return jpeg.encode(pixels, JPEG_QUALITY).data;
}
