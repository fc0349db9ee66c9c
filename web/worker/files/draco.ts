import type { DataType, Decoder, DecoderModule, Mesh } from 'draco3dgltf';
import createDecoderModule from 'draco3dgltf/draco_decoder_gltf_nodejs.js';
import { damaged, messageOf, RigError } from '../../api/errors.js';
import { checkTriangles, checkVertices } from '../../api/limits.js';
import { type Accessor, type Gltf, itemAt, type Primitive } from './gltf-json.js';

/** DecodedAccessor in wasm/gltf/read.h. */
export interface DecodedAccessor {
  mesh: number;
  primitive: number;
  attribute: string;
  count: number;
  bytes: Uint8Array;
}

export type DracoLoader = () => Promise<ArrayBuffer | Uint8Array>;
/** Hears of bytes before they are unpacked, and may refuse them. */
type Spend = (size: number) => void;
type Part = Omit<DecodedAccessor, 'mesh' | 'primitive'>;

const WIDTHS: Record<string, number> = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4 };

let started: Promise<DecoderModule> | undefined;

/** Checks the counts in a stream's header (bitstream 2.2), for which the decoder allocates at once. */
function checkStatedCounts(stream: Uint8Array): void {
  const [major, minor, , method, , flags = 0] = stream.subarray(5);
  if (major !== 2 || minor !== 2) return;
  let at = 11;
  const takeNumber = () => {
    let number = 0;
    for (let weight = 1, byte = 0x80; byte >= 0x80; weight *= 0x80) {
      byte = stream[at++] ?? 0;
      number += (byte % 0x80) * weight;
    }
    return number;
  };
  // Metadata would come first. Only the decoder's own memory bounds such a stream.
  if (flags >= 0x80) return;
  const isSequential = method === 0;
  if (!isSequential) at++;
  const [first, second] = [takeNumber(), takeNumber()];
  checkTriangles(isSequential ? first : second);
  checkVertices(isSequential ? second : first);
}

function componentOf(
  draco: DecoderModule,
  { componentType }: Accessor,
): [type: DataType, size: number] | undefined {
  const components: Record<number, [DataType, number]> = {
    5120: [draco.DT_INT8, 1],
    5121: [draco.DT_UINT8, 1],
    5122: [draco.DT_INT16, 2],
    5123: [draco.DT_UINT16, 2],
    5125: [draco.DT_UINT32, 4],
    5126: [draco.DT_FLOAT32, 4],
  };
  return components[componentType];
}

function copyOut(draco: DecoderModule, size: number, fill: (pointer: number) => void): Uint8Array {
  const pointer = draco._malloc(size);
  if (pointer === 0 && size > 0) throw new Error('it needs too much memory');
  try {
    fill(pointer);
    return draco.HEAPU8.slice(pointer, pointer + size);
  } finally {
    draco._free(pointer);
  }
}

/** glTF starts each vertex of an attribute on a multiple of four bytes. */
function padRows(bytes: Uint8Array, rowSize: number): Uint8Array {
  const stride = Math.ceil(rowSize / 4) * 4;
  if (stride === rowSize) return bytes;
  const padded = new Uint8Array((bytes.length / rowSize) * stride);
  for (let row = 0; row * rowSize < bytes.length; row++) {
    padded.set(bytes.subarray(row * rowSize, (row + 1) * rowSize), row * stride);
  }
  return padded;
}

function readParts(
  draco: DecoderModule,
  decoder: Decoder,
  mesh: Mesh,
  primitive: Primitive,
  json: Gltf,
  spend: Spend,
): Part[] {
  const [corners, count] = [mesh.num_faces() * 3, mesh.num_points()];
  checkTriangles(corners / 3);
  checkVertices(count);
  spend(4 * corners + count);
  const indices = copyOut(draco, corners * 4, (pointer) =>
    decoder.GetTrianglesUInt32Array(mesh, corners * 4, pointer),
  );
  const parts = [{ attribute: '', count: corners, bytes: indices }];
  for (const [name, id] of Object.entries(
    primitive.extensions?.KHR_draco_mesh_compression?.attributes ?? {},
  )) {
    const index = primitive.attributes?.[name];
    if (index === undefined) continue;
    const accessor = itemAt(json.accessors, index, 'accessor');
    const [type, size] = componentOf(draco, accessor) ?? [];
    const attribute = decoder.GetAttributeByUniqueId(mesh, id);
    if (!size || type === undefined || attribute.num_components() !== WIDTHS[accessor.type]) {
      throw new Error(`${name} does not match its accessor`);
    }
    const rowSize = size * attribute.num_components();
    spend(count * rowSize);
    const bytes = copyOut(draco, count * rowSize, (pointer) =>
      decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, type, count * rowSize, pointer),
    );
    parts.push({ attribute: name, count, bytes: padRows(bytes, rowSize) });
  }
  return parts;
}

export async function decodeDraco(
  stream: Uint8Array,
  primitive: Primitive,
  json: Gltf,
  load: DracoLoader,
  spend: Spend,
): Promise<Part[]> {
  checkStatedCounts(stream);
  started ??= load().then((wasmBinary) => createDecoderModule({ wasmBinary, printErr() {} }));
  const draco = await started;
  const [decoder, buffer, mesh] = [new draco.Decoder(), new draco.DecoderBuffer(), new draco.Mesh()];
  try {
    buffer.Init(new Int8Array(stream.buffer, stream.byteOffset, stream.length), stream.length);
    const status = decoder.DecodeBufferToMesh(buffer, mesh);
    if (!status.ok()) throw new Error(status.error_msg());
    const parts = readParts(draco, decoder, mesh, primitive, json, spend);
    for (const object of [decoder, buffer, mesh]) draco.destroy(object);
    return parts;
  } catch (error) {
    started = undefined; // its heap may be corrupt, so the next file gets a new decoder
    throw error instanceof RigError
      ? error
      : damaged(`its Draco data cannot be decoded (${messageOf(error)})`);
  }
}
