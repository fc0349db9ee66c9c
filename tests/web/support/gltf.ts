import type { GLTF } from '@gltf-transform/core';
import { bytesOf, FIGURE, rowsOf } from './figure.js';

const COMPONENT_TYPES = {
  Uint8Array: 5121,
  Int16Array: 5122,
  Uint16Array: 5123,
  Uint32Array: 5125,
  Float32Array: 5126,
} as const;
const WIDTHS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 };

type Values = Uint8Array | Int16Array | Uint16Array | Uint32Array | Float32Array;

/** The figure as glTF JSON that a test can bend freely, which a glTF library would not allow. */
export class Fixture {
  readonly #chunks: Uint8Array[] = [];
  readonly accessors: GLTF.IAccessor[] = [];
  readonly bufferViews: GLTF.IBufferView[] = [];
  readonly primitive: GLTF.IMeshPrimitive = {
    attributes: { POSITION: this.add(FIGURE.positions, 'VEC3'), NORMAL: this.add(FIGURE.normals, 'VEC3') },
    indices: this.add(FIGURE.indices, 'SCALAR'),
  };
  readonly mesh: GLTF.IMesh = { primitives: [this.primitive] };
  readonly json: GLTF.IGLTF = {
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ name: 'Figure', mesh: 0 }],
    meshes: [this.mesh],
    accessors: this.accessors,
    bufferViews: this.bufferViews,
  };

  get binary(): Buffer {
    return Buffer.concat(this.#chunks);
  }

  addView(values: Values): number {
    const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    this.bufferViews.push({ buffer: 0, byteOffset: this.binary.length, byteLength: bytes.length });
    this.#chunks.push(bytes, new Uint8Array(-bytes.length & 3));
    return this.bufferViews.length - 1;
  }

  add(values: Values | number[], type: keyof typeof WIDTHS): number {
    const typed = Array.isArray(values) ? Float32Array.from(values) : values;
    const rows = rowsOf(typed, WIDTHS[type]);
    const bound = (pick: typeof Math.min) =>
      rows[0]?.map((_, axis) => pick(...rows.map((row) => Number(row[axis]))));
    const componentType = COMPONENT_TYPES[typed.constructor.name as keyof typeof COMPONENT_TYPES];
    const bufferView = this.addView(typed);
    return (
      this.accessors.push({
        bufferView,
        componentType,
        type,
        count: rows.length,
        min: bound(Math.min),
        max: bound(Math.max),
      }) - 1
    );
  }

  addClip(name: string, node: number, path: GLTF.AnimationChannelTargetPath, output: number): void {
    const samplers = [{ input: this.add([0, 1], 'SCALAR'), output }];
    this.json.animations = [
      ...(this.json.animations ?? []),
      { name, samplers, channels: [{ sampler: 0, target: { node, path } }] },
    ];
  }

  with(json: Partial<GLTF.IGLTF>): this {
    Object.assign(this.json, json);
    return this;
  }

  /** A .gltf file, with its buffer embedded unless a URI is given. */
  bytes(uri = `data:application/octet-stream;base64,${this.binary.toString('base64')}`): Uint8Array {
    return bytesOf(JSON.stringify({ ...this.json, buffers: [{ uri, byteLength: this.binary.length }] }));
  }
}
