/** Makes an FBX's textures fit for glTF. It is synchronous, because the core asks as it reads. */
import type { Pixels } from '../../api/types/calls.js';
import { loadImageDecoder, loadPngEncoder, METALNESS, ROUGHNESS } from './images.js';
import { decodeTga } from './tga.js';

export interface TextureConverter {
  fromTga(bytes: Uint8Array): Uint8Array | undefined;
  /** glTF's one map from two grey ones. Without the first, its channel is full. */
  pack(roughness: Uint8Array | undefined, metalness: Uint8Array): Uint8Array | undefined;
}

function copyChannel(from: Pixels, to: Pixels, channel: number): void {
  const shift = from.data instanceof Uint16Array ? 8 : 0;
  for (let row = 0; row < to.height; row++) {
    const start = Math.floor((row * from.height) / to.height) * from.width;
    for (let column = 0; column < to.width; column++) {
      const value = from.data[4 * (start + Math.floor((column * from.width) / to.width)) + channel] ?? 0;
      to.data[3 * (row * to.width + column) + channel] = value >> shift;
    }
  }
}

export async function loadTextureConverter(): Promise<TextureConverter> {
  const [decode, encode] = await Promise.all([loadImageDecoder(), loadPngEncoder()]);
  return {
    fromTga(bytes) {
      const pixels = decodeTga(bytes);
      return pixels && encode(pixels);
    },
    pack(roughness, metalness) {
      const [rough, metal] = [roughness && decode(roughness), decode(metalness)];
      if (!metal || (roughness && !rough)) return undefined;
      const { width, height } = rough && rough.width > metal.width ? rough : metal;
      const packed = { width, height, data: new Uint8Array(3 * width * height).fill(255) };
      if (rough) copyChannel(rough, packed, ROUGHNESS);
      copyChannel(metal, packed, METALNESS);
      return encode(packed);
    },
  };
}
