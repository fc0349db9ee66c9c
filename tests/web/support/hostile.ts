/** Writers of files that the libraries for their formats would refuse to write. */
import { deflateSync } from 'node:zlib';
import { createEncoderModule } from 'draco3dgltf';

const bigWord = (value: number) => Buffer.from(Uint32Array.of(value).buffer).swap32();

export const pngChunk = (type: string, data: Uint8Array = new Uint8Array()) =>
  Buffer.concat([bigWord(data.length), Buffer.from(type), data, bigWord(0)]);

/** `kind` is the depth, the colour type, two zeros and the interlacing. */
export const pngHeader = (width: number, height: number, kind = [8, 0, 0, 0, 0]) =>
  pngChunk('IHDR', Buffer.concat([bigWord(width), bigWord(height), Buffer.from(kind)]));

export const pngOf = (chunks: Uint8Array[], rows: Uint8Array, level?: number) =>
  Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    ...chunks,
    pngChunk('IDAT', deflateSync(rows, { level })),
    pngChunk('IEND'),
  ]);

export const tgaOf = (kind: number, side: number, bits: number, body: number[]) =>
  Buffer.from([0, 0, kind, ...Array(9).fill(0), side, side >> 8, side, side >> 8, bits, 8, ...body]);

/** A glTF whose one primitive is this Draco stream. */
export const dracoGltfOf = (stream: Uint8Array) => ({
  asset: { version: '2.0' },
  buffers: [{ uri: `data:;base64,${Buffer.from(stream).toString('base64')}` }],
  bufferViews: [{ buffer: 0, byteLength: stream.length }],
  accessors: [{ componentType: 5126, type: 'VEC3', count: 3 }],
  meshes: [
    {
      primitives: [
        {
          attributes: { POSITION: 0 },
          extensions: { KHR_draco_mesh_compression: { bufferView: 0, attributes: { POSITION: 0 } } },
        },
      ],
    },
  ],
});

export async function dracoTriangle(isSequential: boolean): Promise<Buffer> {
  const draco = await createEncoderModule();
  const [builder, mesh] = [new draco.MeshBuilder(), new draco.Mesh()];
  const [encoder, encoded] = [new draco.Encoder(), new draco.DracoInt8Array()];
  builder.AddFacesToMesh(mesh, 1, Uint32Array.of(0, 1, 2));
  builder.AddFloatAttribute(mesh, draco.POSITION, 3, 3, Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0));
  encoder.SetEncodingMethod(isSequential ? draco.MESH_SEQUENTIAL_ENCODING : draco.MESH_EDGEBREAKER_ENCODING);
  const length = encoder.EncodeMeshToDracoBuffer(mesh, encoded);
  return Buffer.from(Array.from({ length }, (_, index) => encoded.GetValue(index)));
}

/** A zip of one file, with its directory in Zip64's form. `count` is how many files it claims. */
export function asZip64(zip: Uint8Array, count = 1): Buffer {
  const plain = Buffer.from(zip);
  const [start, end] = [plain.lastIndexOf('PK\x01\x02'), plain.lastIndexOf('PK\x05\x06')];
  const longs = (...values: number[]) => Buffer.from(BigUint64Array.from(values, BigInt).buffer);
  const field = Buffer.concat([
    Buffer.from([1, 0, 16, 0]),
    longs(plain.readUInt32LE(start + 24), plain.readUInt32LE(start + 20)),
  ]);
  plain.fill(0xff, start + 20, start + 28).writeUInt16LE(field.length, start + 30);
  return Buffer.concat([
    plain.subarray(0, end),
    field,
    Buffer.from('PK\x06\x06'),
    longs(44),
    Buffer.alloc(12),
    longs(count, count, end + field.length - start, start),
    Buffer.from('PK\x06\x07\0\0\0\0'),
    longs(end + field.length),
    Buffer.from([1, 0, 0, 0]),
    plain.fill(0xff, end + 8, end + 20).subarray(end),
  ]);
}
