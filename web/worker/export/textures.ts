/** Makes a model's pictures smaller, and fit for formats that hold only PNG and JPEG. */
import { type Notice, notice } from '../../api/notices.js';
import type { Pixels } from '../../api/types/calls.js';
import type { BakedMap, Picture, TextureList } from '../../core/marrow.js';
import { type CodecLoader, decodeTexture } from '../files/codecs.js';
import { encodeJpeg, encodePng, isClear, toBytes } from '../files/images.js';
import { bake } from './bake.js';
import { scaleDown } from './scale.js';

const PLAIN_TYPES = ['image/png', 'image/jpeg'];

export class Textures {
  /** By id: the model's pictures, and then those made here. */
  readonly pictures: Uint8Array[];
  readonly notices: Notice[] = [];

  constructor(
    private readonly list: TextureList,
    pictures: readonly Uint8Array[],
    private readonly codecs: CodecLoader,
  ) {
    this.pictures = [...pictures];
  }

  /** A PNG stays one. Any other picture becomes a JPEG, unless it shows through. */
  async scale(longest: number): Promise<Picture[]> {
    for (const [image, { mimeType }] of this.list.images.entries()) {
      const pixels = await this.#decode(image);
      if (!pixels && this.notices.length === 0) this.notices.push(notice('TEXTURE_NOT_SCALED'));
      if (!pixels || Math.max(pixels.width, pixels.height) <= longest) continue;
      const scaled = scaleDown(toBytes(pixels), longest);
      this.list.images[image] = await this.#add(scaled, mimeType !== 'image/png' && !isClear(scaled));
    }
    return [...this.list.images];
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

  /** One for each of the list's bakes. Call it after `makePlain`. */
  async bake(): Promise<BakedMap[]> {
    const baked: BakedMap[] = [];
    for (const wanted of this.list.bakes) {
      const image = this.#plainAmong(this.list.textures[wanted.texture] ?? []) ?? -1;
      const own = this.list.images[image];
      const isSame = wanted.channel === undefined && wanted.factor.every((gain) => gain === 1);
      const decoded = isSame && own?.mimeType === 'image/jpeg' ? undefined : await this.#decode(image);
      const pixels = decoded && toBytes(decoded);
      const isSeeThrough = pixels !== undefined && isClear(pixels);
      const staysOwn = isSame && (wanted.seeksAlpha || !isSeeThrough);
      baked.push({
        picture: staysOwn ? own : pixels && (await this.#add(bake(pixels, wanted))),
        hasAlpha: wanted.seeksAlpha && isSeeThrough,
      });
    }
    return baked;
  }

  #plainAmong(images: number[]): number | undefined {
    return images.find((image) => PLAIN_TYPES.includes(this.list.images[image]?.mimeType ?? ''));
  }

  async #decode(image: number) {
    const bytes = this.pictures[this.list.images[image]?.id ?? -1];
    return bytes && decodeTexture(bytes, this.codecs);
  }

  async #add(pixels: Pixels, asJpeg = false): Promise<Picture> {
    const bytes = await (asJpeg ? encodeJpeg : encodePng)(pixels);
    return {
      id: this.pictures.push(bytes) - 1,
      size: bytes.length,
      mimeType: asJpeg ? 'image/jpeg' : 'image/png',
    };
  }
}
