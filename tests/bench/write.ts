import { Document, NodeIO } from '@gltf-transform/core';
import { Matrix4, Vector3 } from 'three';
import { at, type Joint, type Mesh } from './rig.ts';

/** A GLB of the bare mesh. The joints stand beside it, with no weights and no axes to give anything away. */
export async function writeBare(
  path: string,
  { positions, indices }: Mesh,
  joints: Joint[] = [],
): Promise<void> {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type: 'SCALAR' | 'VEC3' | 'MAT4', values: Mesh[keyof Mesh]) =>
    document.createAccessor('', buffer).setType(type).setArray(values);
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', positions))
    .setIndices(accessor('SCALAR', indices));
  const scene = document.createScene();
  scene.addChild(document.createNode('Body').setMesh(document.createMesh().addPrimitive(primitive)));
  if (joints.length > 0) {
    const inverseBinds = joints.flatMap(({ position }) =>
      new Matrix4().setPosition(position).invert().toArray(),
    );
    const skin = document
      .createSkin()
      .setInverseBindMatrices(accessor('MAT4', Float32Array.from(inverseBinds)));
    const nodes = joints.map(({ name }) => document.createNode(name));
    for (const [index, { parent, position }] of joints.entries()) {
      const offset = position.clone().sub(joints[parent]?.position ?? new Vector3());
      (nodes[parent] ?? scene).addChild(at(nodes, index).setTranslation(offset.toArray()));
      skin.addJoint(at(nodes, index));
    }
  }
  await new NodeIO().write(path, document);
}
