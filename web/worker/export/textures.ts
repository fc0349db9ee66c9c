/** Makes a GLB's pictures fit for formats that hold only PNG and JPEG. */
import { type CodecLoader, decodeTexture } from '../files/codecs.js';
import type { GltfParts } from '../files/gltf.js';
import { encodePng, METALNESS, ROUGHNESS } from '../files/images.js';
import type { SideFiles } from '../files/side-files.js';
import type { Unpacked } from '../stages.js';

interface Texture {
  source?: number;
  extensions?: Record<string, { source?: number }>;
}

interface Textured {
  textures?: Texture[];
  materials?: { pbrMetallicRoughness?: { metallicRoughnessTexture?: { index: number } } }[];
}

const PLAIN_TYPES = ['image/png', 'image/jpeg'];

/** A texture's images, the one that needs no extension first. */
const imagesOf = (texture?: Texture) =>
  [texture, ...Object.values(texture?.extensions ?? {})].flatMap((each) => each?.source ?? []);

export class Textures {
  readonly #json: Textured;

  constructor(
    private readonly parts: GltfParts,
    private readonly files: SideFiles,
    private readonly codecs: CodecLoader,
  ) {
    this.#json = JSON.parse(parts.json);
  }

  /** Gives a PNG to each texture that has neither that nor a JPEG. The core leaves out one that still has none. */
  async makePlain(): Promise<void> {
    for (const images of (this.#json.textures ?? []).map(imagesOf)) {
      for (const image of images) {
        if (this.#plainAmong(images) !== undefined) break;
        const pixels = await this.#decode(image);
        if (pixels) this.parts.pictures[image] = this.files.image(await encodePng(pixels));
      }
    }
  }

  /** FBX has a map for roughness and one for metalness, where glTF packs both into one. */
  async unpack(): Promise<Unpacked[]> {
    const packed = (this.#json.materials ?? []).flatMap(({ pbrMetallicRoughness }) => {
      const index = pbrMetallicRoughness?.metallicRoughnessTexture?.index ?? -1;
      return this.#plainAmong(imagesOf(this.#json.textures?.[index])) ?? [];
    });
    const unpacked: Unpacked[] = [];
    for (const image of new Set(packed)) {
      const pixels = await this.#decode(image);
      if (!pixels) continue;
      const greyOf = async (channel: number) => {
        const data = pixels.data.slice(0, pixels.data.length / 4);
        for (let pixel = 0; pixel < data.length; pixel++) data[pixel] = pixels.data[4 * pixel + channel] ?? 0;
        return this.files.image(await encodePng({ ...pixels, data }));
      };
      const [roughness, metalness] = [await greyOf(ROUGHNESS), await greyOf(METALNESS)];
      if (roughness && metalness) unpacked.push({ image, roughness, metalness });
    }
    return unpacked;
  }

  #plainAmong(images: number[]): number | undefined {
    return images.find((image) => PLAIN_TYPES.includes(this.parts.pictures[image]?.mimeType ?? ''));
  }

  async #decode(image: number) {
    const bytes = this.files.pictures[this.parts.pictures[image]?.id ?? -1];
    return bytes && decodeTexture(bytes, this.codecs);
  }
}
