/** Decoders of the texture formats that only glTF holds. Each loads when first needed. */
import type { Pixels } from '../fit/types.js';
import type { Binary } from '../networks/runtime.js';
import { decodeImage, imageTypeOf, MAX_PIXELS } from './images.js';

export type CodecName = 'webp' | 'basis';

export interface CodecLoader {
  loadCodec(name: CodecName): Promise<Binary>;
}

// The transcoder's number for plain RGBA.
const RGBA = 13;
const QUIET = { print() {}, printErr() {} };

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
  const wasmBinary = await codecs.loadCodec(isWebp ? 'webp' : 'basis');
  return (isWebp ? decodeWebp : decodeKtx2)(bytes, wasmBinary).catch(() => undefined);
}
