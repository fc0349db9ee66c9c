/** Makes the maps of an FBX or an OBJ fit for glTF. It is synchronous, because the core asks as it reads. */
import type { Pixels } from '../../api/types/calls.js';
import type { HostFiles } from '../../core/marrow.js';
import { ALPHA, isClear, loadImageDecoder, loadPngEncoder, METALNESS, ROUGHNESS, toBytes } from './images.js';
import { decodeTga } from './tga.js';

export type MapRecipe = Parameters<HostFiles['derive']>[0];

export interface MapConverter {
  fromTga(bytes: Uint8Array): Uint8Array | undefined;
  /** An absent map is white. Gives `second` itself if that needs no change, and nothing if a map is unreadable. */
  derive(recipe: MapRecipe, first?: Uint8Array, second?: Uint8Array): Uint8Array | undefined;
}

/** Of the map's width, from black to white. No format says, and this is as deep as pores and weave look. */
const BUMP_DEPTH = 0.005;
/** Of 255: more than JPEG's noise in a grey picture. */
const GREY_TOLERANCE = 8;

function whiteLike(maps: (Pixels | undefined)[], channels: number): Pixels {
  const width = Math.max(...maps.map((map) => map?.width ?? 1));
  const height = Math.max(...maps.map((map) => map?.height ?? 1));
  return { width, height, data: new Uint8Array(channels * width * height).fill(255) };
}

function copyChannel(from: Pixels | undefined, source: number, to: Pixels, target = source): void {
  const channels = to.data.length / (to.width * to.height);
  for (let row = 0; from && row < to.height; row++) {
    const start = Math.floor((row * from.height) / to.height) * from.width;
    for (let column = 0; column < to.width; column++) {
      const pixel = start + Math.floor((column * from.width) / to.width);
      to.data[channels * (row * to.width + column) + target] = from.data[4 * pixel + source] ?? 0;
    }
  }
}

/** A normal map is blue, where a map of heights is grey. */
function isGrey({ data }: Pixels): boolean {
  let blueness = 0;
  for (let at = 0; at < data.length; at += 4) blueness += (data[at + 2] ?? 0) - (data[at] ?? 0);
  return blueness < (GREY_TOLERANCE * data.length) / 4;
}

function normalsFromHeights({ width, height, data }: Pixels): Pixels {
  const heightAt = (column: number, row: number) =>
    data[4 * (Math.min(Math.max(row, 0), height - 1) * width + Math.min(Math.max(column, 0), width - 1))] ??
    0;
  const gain = (BUMP_DEPTH * width) / (2 * 255);
  const normals = new Uint8Array(3 * width * height);
  for (let row = 0, at = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      // Green points up the picture, against its rows.
      const x = gain * (heightAt(column - 1, row) - heightAt(column + 1, row));
      const y = gain * (heightAt(column, row + 1) - heightAt(column, row - 1));
      const scale = 127.5 / Math.sqrt(x * x + y * y + 1);
      normals[at++] = 128 + x * scale;
      normals[at++] = 128 + y * scale;
      normals[at++] = 127.5 + scale;
    }
  }
  return { width, height, data: normals };
}

const RECIPES: Record<MapRecipe, (first?: Pixels, second?: Pixels) => Pixels | undefined> = {
  finish(roughness, metalness) {
    const packed = whiteLike([roughness, metalness], 3);
    copyChannel(roughness, ROUGHNESS, packed);
    copyChannel(metalness, METALNESS, packed);
    return packed;
  },
  opacity(colour, opacity) {
    const joined = whiteLike([colour, opacity], 4);
    for (let channel = 0; channel < ALPHA; channel++) copyChannel(colour, channel, joined);
    copyChannel(opacity, opacity && isClear(opacity) ? ALPHA : 0, joined, ALPHA);
    return joined;
  },
  bump: (_, map) => (map && isGrey(map) ? normalsFromHeights(map) : map),
};

export async function loadMapConverter(): Promise<MapConverter> {
  const [decode, encode] = await Promise.all([loadImageDecoder(), loadPngEncoder()]);
  return {
    fromTga(bytes) {
      const pixels = decodeTga(bytes);
      return pixels && encode(pixels);
    },
    derive(recipe, ...files) {
      const maps = files.map((file) => file && decode(file)).map((pixels) => pixels && toBytes(pixels));
      if (files.some((file, at) => file && !maps[at])) return undefined;
      const made = RECIPES[recipe](...maps);
      return made === maps[1] ? files[1] : made && encode(made);
    },
  };
}
