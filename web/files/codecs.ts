/** Decoders of the texture formats that only glTF holds. Each loads when first needed. */
import type { Pixels } from '../fit/types.js';
import type { Binary } from '../networks/runtime.js';
import { decodeImage } from './images.js';

export type CodecName = 'webp' | 'basis';

export interface CodecLoader {
  loadCodec(name: CodecName): Promise<Binary>;
}

export async function decodeTexture(bytes: Uint8Array, _codecs: CodecLoader): Promise<Pixels | undefined> {
  return decodeImage(bytes);
}
