/** Compressed data that lies about its size, or is far larger than its use. */
import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { expect, test, vi } from 'vitest';
import { decodeTexture } from '../../web/worker/files/codecs.js';
import { folderOf } from '../../web/worker/files/folder.js';
import { decodeImage } from '../../web/worker/files/images.js';
import { SideFiles } from '../../web/worker/files/side-files.js';
import { decodeTga } from '../../web/worker/files/tga.js';
import { listZip } from '../../web/worker/files/zip.js';
import { bytesOf, figureObj, VERTEX_COUNT } from './support/figure.js';
import { fuzz, seeds } from './support/fuzz-target.js';
import { asZip64, dracoGltfOf, dracoTriangle, pngChunk, pngHeader, pngOf, tgaOf } from './support/hostile.js';
import { sharedRigger } from './support/inspect.js';
import { spzHeader, zstdOf } from './support/splat-files.js';

const rigger = sharedRigger();
const ZEROS = new Uint8Array(2 ** 22);
const ZIP = zipSync({ 'a.obj': figureObj() });

/** Overwrites a word of the zip's last entry. */
function patched(zip: Uint8Array, offset: number, word: number): Buffer {
  const copy = Buffer.from(zip);
  copy.writeUInt32LE(word, copy.lastIndexOf('PK\x01\x02') + offset);
  return copy;
}

const gltfOf = (json: object) => bytesOf(JSON.stringify({ asset: { version: '2.0' }, ...json }));

const meshoptOf = (view: object, times = 1) =>
  gltfOf({
    buffers: [{ uri: 'data:,abcd' }],
    bufferViews: Array(times).fill({
      extensions: { EXT_meshopt_compression: { buffer: 0, byteLength: 4, mode: 'ATTRIBUTES', ...view } },
    }),
  });

/** One splat, whose first stream is this frame. */
function spzWith(frame: Buffer): Buffer {
  const table = [9, 1, 3, 3, 4].flatMap((size, stream) => [stream === 0 ? frame.length : 0, 0, size, 0]);
  return Buffer.concat([spzHeader(4, 1), Buffer.from(Uint32Array.of(32, 0, 0, 0, ...table).buffer), frame]);
}

const withWindow = (frame: Buffer, power: number) => frame.fill((power - 10) << 3, 5, 6);

test.each([
  [
    'a zip that is longer than it says',
    patched(zipSync({ 'a.obj': ZEROS }), 24, 100),
    'INVALID_FILE',
    'stated size',
  ],
  ['a zip that is shorter than it says', patched(ZIP, 24, 2 ** 30), 'INVALID_FILE', 'stated size'],
  [
    'a zip of blank lines',
    zipSync({ 'a.obj': new Uint8Array(2 ** 26 + 1).fill(10) }),
    'TOO_LARGE',
    '200 times',
  ],
  ['a zip of billions of files', asZip64(ZIP, 2 ** 32), 'TOO_LARGE', '100,000 files'],
  [
    'zips three deep',
    zipSync({ 'a.zip': zipSync({ 'b.zip': ZIP }) }),
    'UNSUPPORTED_FORMAT',
    'zips within zips',
  ],
  ['a locked zip', patched(ZIP, 8, 0x80001), 'INVALID_FILE', 'password'],
  ['half a zip', ZIP.subarray(0, ZIP.length / 2), 'INVALID_FILE', 'cut short'],
  ['meshopt views of 2 GiB together', meshoptOf({ count: 2 ** 24, byteStride: 16 }, 8), 'TOO_LARGE', '1 GiB'],
  [
    'a meshopt stride beyond the decoder',
    meshoptOf({ count: 1, byteStride: 2 ** 20 }),
    'INVALID_FILE',
    'not allow',
  ],
  ['meshopt rows of no size', meshoptOf({ count: 2 ** 50, byteStride: 0 }), 'INVALID_FILE', 'not allow'],
  [
    'empty zstd blocks in a wide window',
    spzWith(withWindow(zstdOf([...Array(1e5).fill(0), 9]), 27)),
    'INVALID_FILE',
    'more than',
  ],
  [
    'a second zstd frame with a huge window',
    spzWith(Buffer.concat([zstdOf([4]), withWindow(zstdOf([5]), 30)])),
    'INVALID_FILE',
    'more than',
  ],
  [
    'a version that is no text',
    gltfOf({ asset: { version: { toString: 0 } } }),
    'UNSUPPORTED_FORMAT',
    'glTF 2.0',
  ],
  [
    'an index that is no number',
    gltfOf({ bufferViews: [{ buffer: { toString: 0 } }] }),
    'INVALID_FILE',
    'its number',
  ],
  ['an image in a view named "map"', gltfOf({ images: [{ bufferView: 'map' }] }), 'NO_TRIANGLES', 'faces'],
])('%s is refused', async (_, data, code, cause) => {
  await expect(rigger.open(data)).rejects.toMatchObject({ code, reason: expect.stringMatching(cause) });
});

test('Zip64, stored files and names in UTF-8 without its flag are read', async () => {
  const unflagged = patched(zipSync({ 'Zoë.obj': figureObj() }, { level: 0 }), 8, 0);
  expect(await rigger.open(asZip64(unflagged))).toMatchObject({ name: 'Zoë.obj', vertexCount: VERTEX_COUNT });
});

test('entries that share their data unzip to 2 GiB at most', () => {
  const [entry] = listZip(zipSync({ a: ZEROS }, { level: 0 }), '');
  for (let read = 0; read < 2 ** 31 / ZEROS.length; read++) expect(entry?.read().length).toBe(ZEROS.length);
  expect(entry?.read).toThrow('2 GiB');
});

test('a side file is read once, in however many spellings it is named', () => {
  const read = vi.fn(() => bytesOf('newmtl a'));
  const files = new SideFiles(folderOf([{ path: 'a', size: 8, read }]), 'model');
  for (const name of ['a', './a', 'x/A']) {
    files.buffer(name);
    files.library(name, true);
    files.picture(name, '');
  }
  expect(read).toHaveBeenCalledTimes(3);
});

test.each([true, false])(
  'Draco that claims too many faces is not decoded (sequential: %s)',
  async (isSequential) => {
    const stream = await dracoTriangle(isSequential);
    const at = isSequential ? 11 : 13;
    expect(stream[at]).toBe(1);
    const lying = Buffer.concat([
      stream.subarray(0, at),
      Buffer.of(0xff, 0xff, 0xff, 0x7f),
      stream.subarray(at + 1),
    ]);
    expect(await rigger.open(gltfOf(dracoGltfOf(stream)))).toMatchObject({ triangleCount: 1 });
    await expect(rigger.open(gltfOf(dracoGltfOf(lying)))).rejects.toThrow('5 million triangles');
  },
);

test('a PNG gives the pixels that its header has room for, whatever else it holds', async () => {
  const profile = pngChunk('iCCP', Buffer.concat([Buffer.from('a\0\0'), deflateSync(ZEROS).subarray(0, 99)]));
  const rows = Buffer.concat([Buffer.of(0, 7), ZEROS]);
  const pixels = await decodeImage(pngOf([pngHeader(1, 1), profile, pngHeader(60_000, 60_000)], rows));
  expect(pixels).toEqual({ width: 1, height: 1, data: Uint8Array.of(7, 7, 7, 255) });
});

test('an interlaced PNG is whole', async () => {
  const pixels = await decodeImage(pngOf([pngHeader(2, 2, [8, 0, 0, 0, 1])], Buffer.of(0, 1, 0, 2, 0, 3, 4)));
  expect(pixels?.data.filter((_, at) => at % 4 === 0)).toEqual(Uint8Array.of(1, 2, 3, 4));
});

test('no picture is decoded above 64 megapixels, nor made up from too little data', async () => {
  const jpeg = Buffer.from('ffd8ffc0000b08ffffffff01011100ffd9', 'hex');
  const pngs = [pngHeader(8193, 8192), pngHeader(8192, 8192), pngHeader(0, 2 ** 32 - 1)];
  for (const file of [jpeg, ...pngs.map((header) => pngOf([header], Buffer.alloc(9)))])
    expect(await decodeImage(file)).toBeUndefined();
  expect(decodeTga(Buffer.concat([tgaOf(11, 8193, 8, []), Buffer.alloc(2 ** 21, 0xff)]))).toBeUndefined();
  // One colour takes no bits, so these few claim 16,384 squared.
  const webp = Buffer.from('UklGRhoAAABXRUJQVlA4TA0AAAAv////DwcQERGIiP4HAA==', 'base64');
  const loadCodec = vi.fn();
  expect(await decodeTexture(webp, { loadCodec })).toBeUndefined();
  expect(loadCodec).not.toHaveBeenCalled();
});

test("the fuzzer's seeds are accepted, and fail only with a code when a byte is wrong", async () => {
  const inputs = await seeds();
  for (const seed of inputs) expect(await fuzz(seed), seed.toString('latin1')).toBe(true);
  const property = fc.asyncProperty(
    fc.constantFrom(...inputs),
    fc.nat(),
    fc.nat(255),
    async (seed, at, byte) => {
      const mutant = Buffer.from(seed);
      mutant[at % seed.length] = byte;
      await fuzz(mutant);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
