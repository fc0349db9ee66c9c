/** Every parser written in TypeScript, as one target for scripts/fuzz.sh. An input's first byte is its kind. */
import assert from 'node:assert';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { RigError } from '../../../web/api/errors.js';
import type { Pixels } from '../../../web/api/types/calls.js';
import { loadClipFile } from '../../../web/worker/files/clip.js';
import { type Entry, folderOf } from '../../../web/worker/files/folder.js';
import { decodeImage } from '../../../web/worker/files/images.js';
import { loadSource } from '../../../web/worker/files/load.js';
import { SideFiles } from '../../../web/worker/files/side-files.js';
import { decodeTga } from '../../../web/worker/files/tga.js';
import type { Host } from '../../../web/worker/host.js';
import { asZip64, dracoGltfOf, dracoTriangle, pngChunk, pngHeader, pngOf, tgaOf } from './hostile.js';
import { spzHeader, zstdOf } from './splat-files.js';

const HOST = {} as Host;
const PICTURE = pngOf([pngHeader(1, 1)], Buffer.alloc(2));
const BESIDE = ['a.bin', 'maps/a.png', 'b/Maps/A.png', 'b/a b.mtl'].map((path) => ({ path, data: PICTURE }));
const WRONG: unknown[] = [
  null,
  -1,
  0,
  1,
  4,
  0.5,
  256,
  2 ** 32,
  1e300,
  '',
  'length',
  true,
  [],
  [null],
  {},
  { toString: 0 },
];

const draco = createRequire(import.meta.url).resolve('draco3dgltf/draco_decoder_gltf.wasm');
const loadDraco = async () => readFileSync(draco);
const sourceOf = (path: string, data: Uint8Array) => ({
  kind: 'files' as const,
  files: [{ path, data }, ...BESIDE],
});

async function load(path: string, data: Uint8Array): Promise<void> {
  const { sideFiles } = await loadSource(sourceOf(path, data), HOST, loadDraco);
  sideFiles.library('a.mtl', true);
}

function checkPixels(pixels?: Pixels): void {
  if (!pixels) throw new RigError('INVALID_FILE', 'It is no picture.');
  assert.equal(pixels.data.length, 4 * pixels.width * pixels.height);
}

/** Whatever a model names, the folder is never asked for a path that leaves it. */
function findSideFiles(data: Buffer): void {
  const inside = folderOf(BESIDE.map(({ path }): Entry => ({ path, size: 1, read: () => PICTURE })));
  const find = (path: string) => {
    assert.doesNotMatch(path, /^\/|\\|(^|\/)\.\.\//);
    return inside.find(path);
  };
  const files = new SideFiles({ ...inside, find }, 'b/a.obj');
  const [name = '', library = ''] = data.toString().split('\n');
  files.library(library, false);
  files.picture(name, library);
  files.image(name);
  files.buffer(name);
}

let gltfs: object[] = [];

/** Each pair of bytes picks a place in a sound glTF and a wrong value for it, so the JSON always parses. */
async function loadBentGltf(data: Buffer): Promise<void> {
  if (gltfs.length === 0) gltfs = await gltfSeeds();
  let place = 0;
  const text = JSON.stringify(gltfs[(data[0] ?? 0) % gltfs.length], (_, value) => {
    const at = data.findIndex((byte, index) => index % 2 === 1 && byte === place);
    place++;
    return at < 0 ? value : structuredClone(WRONG[(data[at + 1] ?? 0) % (WRONG.length + 1)]);
  });
  await load('a.gltf', Buffer.from(text ?? ''));
}

const KINDS = {
  model: (data: Buffer) => load('a.glb', data),
  splats: (data: Buffer) => load('a.spz', data),
  clip: (data: Buffer) => loadClipFile(sourceOf('a.bvh', data), HOST, loadDraco),
  png: async (data: Buffer) => checkPixels(await decodeImage(data)),
  tga: (data: Buffer) => checkPixels(decodeTga(data)),
  names: findSideFiles,
  bent: loadBentGltf,
};

/** Resolves to whether the input was accepted. Any error but a coded one is a finding. */
export async function fuzz(input: Buffer): Promise<boolean> {
  const kinds = Object.values(KINDS);
  try {
    await kinds[(input[0] ?? 0) % kinds.length]?.(input.subarray(1));
    return true;
  } catch (error) {
    if (error instanceof RigError) return false;
    throw error;
  }
}

async function gltfSeeds(): Promise<object[]> {
  await MeshoptEncoder.ready;
  const stream = Buffer.from(MeshoptEncoder.encodeGltfBuffer(new Uint8Array(24), 3, 8, 'ATTRIBUTES'));
  const packed = {
    buffer: 0,
    byteLength: stream.length,
    count: 3,
    byteStride: 8,
    mode: 'ATTRIBUTES',
    filter: 'QUATERNION',
  };
  const plain = {
    asset: { version: '2.0' },
    buffers: [{ uri: `data:;base64,${stream.toString('base64')}` }, { uri: 'a.bin' }],
    bufferViews: [
      { extensions: { EXT_meshopt_compression: packed } },
      { buffer: 1, byteOffset: 0, byteLength: 9 },
    ],
    images: [
      { uri: 'maps/a.png' },
      { bufferView: 1, mimeType: 'image/png' },
      { uri: 'data:image/png,%89PNG' },
    ],
    accessors: [{ bufferView: 0 }],
  };
  return [plain, dracoGltfOf(await dracoTriangle(true))];
}

function glbOf(json: object): Buffer {
  const text = Buffer.from(JSON.stringify(json));
  const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
  const [head, binary] = [words(2, 32 + text.length, text.length), Buffer.from('BIN\0data')];
  return Buffer.concat([Buffer.from('glTF'), head, Buffer.from('JSON'), text, words(4), binary]);
}

/** Each of them is accepted. */
export async function seeds(): Promise<Buffer[]> {
  const obj = Buffer.from('v 0 0 0\n');
  const zip = zipSync({ 'a.obj': obj });
  const sizes = [9, 1, 3, 3, 4];
  const frames = sizes.map((size) => zstdOf([size]));
  const table = Uint32Array.from([
    32,
    0,
    0,
    0,
    ...sizes.flatMap((size, at) => [Number(frames[at]?.length), 0, size, 0]),
  ]);
  const byKind: Record<keyof typeof KINDS, (Uint8Array | string)[]> = {
    model: [
      ...(await gltfSeeds()).map(glbOf),
      asZip64(zip),
      zipSync({ 'in/a.zip': zip, 'a.mtl': obj }, { level: 0 }),
      Buffer.from('\ufeffv 0 0 0\n', 'utf16le'),
      'ply\n',
      'solid\n',
      'Kaydara FBX',
    ],
    splats: [
      gzipSync(Buffer.concat([spzHeader(2, 1), Buffer.alloc(19)]), { level: 0 }),
      Buffer.concat([spzHeader(4, 1), Buffer.from(table.buffer), ...frames]),
    ],
    clip: ['HIERARCHY\n'],
    png: [
      pngOf([pngHeader(2, 2, [2, 3, 0, 0, 0]), pngChunk('PLTE', Buffer.alloc(12))], Buffer.alloc(4), 0),
      pngOf([pngHeader(2, 1, [16, 4, 0, 0, 1])], Buffer.alloc(10), 0),
    ],
    tga: [tgaOf(10, 2, 32, [0x82, 1, 2, 3, 4, 0, 5, 6, 7, 8]), tgaOf(3, 1, 8, [9])],
    names: ['..\\maps/a.png\na%20b.mtl', 'C:\\Maps\\a.png', 'data:;base64,AA%3D%3D'],
    bent: ['\0', '\x01'],
  };
  return Object.values(byKind).flatMap((inputs, kind) =>
    inputs.map((input) => Buffer.concat([Buffer.of(kind), Buffer.from(input)])),
  );
}
