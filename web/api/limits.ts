/** The limits that must hold before the core sees a file. wasm/gltf/limits.h has the rest. */
import { MAX_FILE_BYTES, RigError } from './errors.js';

/** Gives a check, to be called before allocating for `count` things. */
const limit = (most: number, excess: string, remedy: string) => (count: number, file?: string) => {
  if (count > most) throw new RigError('TOO_LARGE', `It has more than ${excess}. ${remedy}`, file);
};

export const checkTriangles = limit(5e6, '5 million triangles', 'Decimate it first.');
export const checkVertices = limit(15e6, '15 million vertices', 'Decimate it first.');
export const checkSplats = limit(5e6, '5 million splats', 'Crop it to the character in a splat editor.');
export const checkZipEntries = limit(1e5, '100,000 files', 'Zip the model and its textures alone.');
export const checkUnzipped = limit(2 ** 31, '2 GiB to unzip', 'Shrink its textures, or unpack it first.');

/** A model's numbers pack to no less than a fiftieth. A large one that packs far smaller holds only padding. */
export function checkInflation({ size, packedSize = size }: { size: number; packedSize?: number }): void {
  if (size > MAX_FILE_BYTES) return; // Unpacking it would not help, and reading it says so.
  // Deflate cannot pack more than 1,032 times, so beyond that the size is a lie, which has its own error.
  if (size > 2 ** 26 && size > 200 * packedSize && size <= 1032 * packedSize)
    throw new RigError(
      'TOO_LARGE',
      'Its model unpacks to over 200 times its size, and to over 64 MiB. Unpack it first.',
    );
}

// JavaScript engines cannot hold a longer string, and abort the process on JSON with many more values.
export const checkTextSize = limit(5e8, '500 MB of JSON, UTF-16 or Latin-1', 'Export it as GLB.');
export const MAX_JSON_PIECES = 16e6;
export const checkJsonPieces = limit(
  MAX_JSON_PIECES,
  '16 million names and values in its JSON',
  'Export it with fewer clips or custom properties.',
);

/** 8,192 squared. A picture of a few bytes may claim any size. */
export const MAX_PIXELS = 2 ** 26;

export const MAX_FRAMES = 3000;

export function checkFrameCount(count: number, file?: string): void {
  if (count > MAX_FRAMES)
    throw new RigError('TOO_LARGE', 'It has more than 3,000 frames. Cut it shorter.', file);
}
