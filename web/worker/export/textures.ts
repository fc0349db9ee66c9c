/** Makes a model's pictures fit for formats that hold only PNG and JPEG. */
import type { Pixels } from '../../api/types/calls.js';
import type { Picture, TextureList, UnpackedImage } from '../../core/marrow.js';
import { type CodecLoader, decodeTexture } from '../files/codecs.js';
import { encodePng, METALNESS, ROUGHNESS } from '../files/images.js';

const PLAIN_TYPES = ['image/png', 'image/jpeg'];

export class Textures {
  /** By id: the model's pictures, and then those made here. */
  readonly pictures: Uint8Array[];

  constructor(
    private readonly list: TextureList,
    pictures: readonly Uint8Array[],
    private readonly codecs: CodecLoader,
  ) {
    this.pictures = [...pictures];
  }

  /** Gives a PNG to each texture that has neither that nor a JPEG. The core leaves out one that still has none. */
  async makePlain(): Promise<Picture[]> {
    for (const images of this.list.textures) {
      for (const image of images) {
        if (this.#plainAmong(images) !== undefined) break;
        const pixels = await this.#decode(image);
        if (pixels) this.list.images[image] = await this.#add(pixels);
      }
    }
    return this.list.images;
  }

  /** FBX has a map for roughness and one for metalness, where glTF packs both into one. */
  async unpack(): Promise<UnpackedImage[]> {
    const { textures, metallicRoughness } = this.list;
    const packed = metallicRoughness.flatMap((texture) => this.#plainAmong(textures[texture] ?? []) ?? []);
    const unpacked: UnpackedImage[] = [];
    for (const image of new Set(packed)) {
      const pixels = await this.#decode(image);
      if (!pixels) continue;
      const greyOf = (channel: number) => {
        const data = pixels.data.slice(0, pixels.data.length / 4);
        for (let pixel = 0; pixel < data.length; pixel++) data[pixel] = pixels.data[4 * pixel + channel] ?? 0;
        return this.#add({ ...pixels, data });
      };
      unpacked.push({ image, roughness: await greyOf(ROUGHNESS), metalness: await greyOf(METALNESS) });
    }
    return unpacked;
  }

  #plainAmong(images: number[]): number | undefined {
    return images.find((image) => PLAIN_TYPES.includes(this.list.images[image]?.mimeType ?? ''));
  }

  async #decode(image: number) {
    const bytes = this.pictures[this.list.images[image]?.id ?? -1];
    return bytes && decodeTexture(bytes, this.codecs);
  }

  async #add(pixels: Pixels): Promise<Picture> {
    const png = await encodePng(pixels);
    return { id: this.pictures.push(png) - 1, size: png.length, mimeType: 'image/png' };
  }
}
