/** A folder's worth of small models in every mesh format, some of them broken. */
import { Document, NodeIO } from '@gltf-transform/core';
import { zipSync } from 'fflate';
import { BufferAttribute, BufferGeometry, Mesh } from 'three';
import { OBJExporter } from 'three/addons/exporters/OBJExporter.js';
import { STLExporter } from 'three/addons/exporters/STLExporter.js';
import { bytesOf, FIGURE, rowsOf } from './figure.js';
import { Fixture } from './gltf.js';

type Positions = Float32Array<ArrayBuffer>;

function meshOf(positions: Positions): Mesh {
  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3));
  return new Mesh(geometry.setIndex(Array.from(FIGURE.indices)));
}

function gltfOf(positions: Positions): Uint8Array {
  const fixture = new Fixture();
  fixture.primitive.attributes.POSITION = fixture.add(positions, 'VEC3');
  return fixture.bytes();
}

function glbOf(positions: Positions): Promise<Uint8Array> {
  const document = new Document();
  const buffer = document.createBuffer();
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', document.createAccessor('', buffer).setType('VEC3').setArray(positions))
    .setIndices(document.createAccessor('', buffer).setArray(FIGURE.indices));
  document
    .createScene()
    .addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
  return new NodeIO().writeBinary(document);
}

function plyOf(positions: Positions): Uint8Array {
  const [vertices, faces] = [rowsOf(positions), rowsOf(FIGURE.indices)];
  return bytesOf(
    [
      `ply\nformat ascii 1.0\nelement vertex ${vertices.length}`,
      ...['x', 'y', 'z'].map((axis) => `property float ${axis}`),
      `element face ${faces.length}\nproperty list uchar int vertex_indices\nend_header`,
      ...vertices.map((row) => row.join(' ')),
      ...faces.map((row) => `3 ${row.join(' ')}`),
    ].join('\n'),
  );
}

const objOf = (positions: Positions) => bytesOf(new OBJExporter().parse(meshOf(positions)));

const WRITERS = Object.entries({
  obj: objOf,
  glb: glbOf,
  stl: (positions: Positions) =>
    new Uint8Array(new STLExporter().parse(meshOf(positions), { binary: true }).buffer),
  gltf: gltfOf,
  ply: plyOf,
  zip: (positions: Positions) => zipSync({ 'inner/figure.obj': objOf(positions) }),
});

/** No two are alike. Those for which `isBroken` holds are cut short, and say so in their names. */
export async function mixedFiles(count: number, isBroken: (index: number) => boolean) {
  const files: Record<string, Uint8Array> = {};
  for (let index = 0; index < count; index++) {
    const [extension, write] = WRITERS[index % WRITERS.length] as (typeof WRITERS)[number];
    const bytes = await write(FIGURE.positions.map((value, at) => value * (at % 3 ? 1 : 1 + index / 500)));
    const name = `${String(index).padStart(3, '0')}${isBroken(index) ? '-broken' : ''}.${extension}`;
    files[name] = isBroken(index) ? bytes.subarray(0, bytes.length / 3) : bytes;
  }
  return files;
}
