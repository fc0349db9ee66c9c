/** Decoders of the texture formats that only glTF holds. Each loads when first needed. */

import { MAX_PIXELS } from '../../api/limits.js';
import type { Pixels } from '../../api/types/calls.js';
import type { Binary } from '../networks/runtime.js';
import { headOf, wordsOf } from './bytes.js';
import { decodeImage, imageTypeOf } from './images.js';

export type CodecName = 'webp' | 'basis';

export interface CodecLoader {
  loadCodec(name: CodecName): Promise<Binary>;
}

// The transcoder's number for plain RGBA.
const RGBA = 13;
const QUIET = { print() {}, printErr() {} };

/** As the first chunk states them (RFC 9649). The decoder holds the picture to that. */
function countWebpPixels(bytes: Uint8Array): number {
  if (bytes.length < 30) return Infinity;
  const words = wordsOf(bytes);
  const bitsAt = (byte: number, shift: number, length: number) =>
    (words.getUint32(byte, true) >>> shift) % 2 ** length;
  const kind = headOf(bytes.subarray(12), 4);
  if (kind === 'VP8X') return (bitsAt(24, 0, 24) + 1) * (bitsAt(26, 8, 24) + 1);
  if (kind === 'VP8L') return (bitsAt(21, 0, 14) + 1) * (bitsAt(21, 14, 14) + 1);
  return kind === 'VP8 ' ? bitsAt(26, 0, 14) * bitsAt(26, 16, 14) : Infinity;
}

async function decodeWebp(bytes: Uint8Array, wasmBinary: Binary): Promise<Pixels | undefined> {
  const { default: start } = await import('marrow:webp');
  const image = (await start({ wasmBinary, ...QUIET })).decode(bytes);
  return image ? { width: image.width, height: image.height, data: image.data } : undefined;
}

async function decodeKtx2(bytes: Uint8Array, wasmBinary: Binary): Promise<Pixels | undefined> {
  const { default: start } = await import('marrow:basis');
  const basis = await start({ wasmBinary, ...QUIET });
  basis.initializeBasis();
  const file = new basis.KTX2File(bytes);
  const [width, height] = [file.getWidth(), file.getHeight()];
  if (!file.isValid() || width * height > MAX_PIXELS || !file.startTranscoding()) return undefined;
  const data = new Uint8Array(4 * width * height);
  return file.transcodeImage(data, 0, 0, 0, RGBA, 0, -1, -1) ? { width, height, data } : undefined;
}

/**
 * PNG, JPEG, WebP or KTX2. Undefined for any other format, and for a damaged picture. Each gets a decoder of
 * its own, whose memory goes with it.
 */
export async function decodeTexture(bytes: Uint8Array, codecs: CodecLoader): Promise<Pixels | undefined> {
  const type = imageTypeOf(bytes);
  if (type !== 'image/webp' && type !== 'image/ktx2') return decodeImage(bytes);
  const isWebp = type === 'image/webp';
  if (isWebp && countWebpPixels(bytes) > MAX_PIXELS) return undefined;
  const wasmBinary = await codecs.loadCodec(isWebp ? 'webp' : 'basis');
  return (isWebp ? decodeWebp : decodeKtx2)(bytes, wasmBinary).catch(() => undefined);
}
