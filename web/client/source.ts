import { checkSize, invalidArgument, isOutOfMemory, outOfMemory } from '../api/errors.js';
import { checkTriangles, checkVertices } from '../api/limits.js';
import type { Input, MeshInput } from '../api/types/calls.js';
import type { FileOptionsOf } from '../api/types/options.js';
import type { Guide, Source, SourceFile } from '../worker/messages.js';
import type { Platform } from './platform.js';

const UNNAMED = 'model';

// Not instanceof, which fails for a buffer from an iframe or a test runner's sandbox.
const isBuffer = (value: unknown): value is ArrayBuffer =>
  /^\[object (Shared)?ArrayBuffer]$/.test(Object.prototype.toString.call(value));

const isData = (value: unknown): value is Blob | ArrayBuffer | ArrayBufferView =>
  value instanceof Blob || isBuffer(value) || ArrayBuffer.isView(value);

function copyOf(data: Blob | ArrayBuffer | ArrayBufferView, path: string): Blob | Uint8Array {
  if (data instanceof Blob) return data;
  checkSize(data.byteLength, 'It', path);
  if (data.byteLength === 0) return new Uint8Array();
  return (
    isBuffer(data) ? new Uint8Array(data) : new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
  ).slice();
}

function toFile(item: unknown): SourceFile {
  const { name, webkitRelativePath, data }: Record<string, unknown> = Object(item);
  const given = webkitRelativePath || name;
  const path = typeof given === 'string' && given ? given : UNNAMED;
  if (isData(item)) return { path, data: copyOf(item, path) };
  if (isData(data)) return { path, data: copyOf(data, path) };
  throw invalidArgument(
    'The input must be a file, bytes, { name, data }, a list of files, or { positions, indices }.',
  );
}

function toArrays({ positions, indices, uvs }: MeshInput): Source {
  const isTriples = (list: unknown) => typeof list === 'object' && Object(list).length % 3 === 0;
  if (!isTriples(positions)) throw invalidArgument('positions must hold three numbers a vertex.');
  checkVertices(positions.length / 3, 'mesh');
  checkTriangles(indices ? indices.length / 3 : positions.length / 9, 'mesh');
  const xyz = Float32Array.from(positions);
  if (!xyz.every(Number.isFinite)) throw invalidArgument('positions must hold only finite numbers.');
  const count = xyz.length / 3;
  const corners = indices ?? new Uint32Array(count).map((_, index) => index);
  if (!isTriples(corners)) {
    throw invalidArgument('indices must hold three a triangle. Without them, every three vertices make one.');
  }
  const copy = Uint32Array.from(corners);
  const wrong = copy.findIndex((index, at) => index !== corners[at] || index >= count);
  if (wrong >= 0)
    throw invalidArgument(`indices[${wrong}] is ${corners[wrong]}, but there are ${count} vertices.`);
  if (uvs !== undefined && uvs?.length !== 2 * count)
    throw invalidArgument('uvs must hold two numbers a vertex.');
  return { kind: 'arrays', positions: xyz, indices: copy, uvs: uvs && Float32Array.from(uvs) };
}

async function copyInput(input: Input, platform: Platform): Promise<Source> {
  if (typeof input === 'string') {
    if (platform.readsPaths) return { kind: 'path', path: input };
    throw invalidArgument('Only Node can open a path. Fetch the model and pass its bytes.');
  }
  if ('positions' in Object(input)) return toArrays(input as MeshInput);
  const isList = !isData(input) && Symbol.iterator in Object(input);
  const files = isList ? Array.from(input as Iterable<unknown>, toFile) : [toFile(input)];
  if (files.length === 0) throw invalidArgument('The list of files is empty.');
  for (const file of files) {
    if (!(file.data instanceof Blob)) continue;
    if (platform.readsPaths) checkSize(file.data.size, 'It', file.path);
    file.data = await platform.portable(file.data);
  }
  return { kind: 'files', files };
}

/** Copies the input before it first yields, so the caller may reuse its buffers at once. */
export function toSource(input: Input, platform: Platform): Promise<Source> {
  return copyInput(input, platform).catch((error) => {
    throw error instanceof RangeError && isOutOfMemory(error) ? outOfMemory() : error;
  });
}

/** Undefined at once if the options name no other model. */
export function toGuide({ skeleton, like, attach }: FileOptionsOf<'rig'>, platform: Platform) {
  const input = like ?? skeleton;
  const kind = like === undefined ? 'skeleton' : attach ? 'piece' : 'revision';
  return input === undefined
    ? undefined
    : toSource(input, platform).then((source): Guide => ({ kind, source }));
}
