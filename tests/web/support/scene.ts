import { Document, type Node, NodeIO } from '@gltf-transform/core';
import type { MeshInput } from 'marrow-rig';

/** A GLB with a node for each mesh. `change` may then edit each. */
export function sceneOf(
  meshes: Record<string, MeshInput>,
  change?: (node: Node, document: Document) => void,
) {
  const document = new Document();
  const [buffer, scene] = [document.createBuffer(), document.createScene()];
  for (const [name, { positions, indices = [] }] of Object.entries(meshes)) {
    const store = () => document.createAccessor().setBuffer(buffer);
    const primitive = document
      .createPrimitive()
      .setAttribute('POSITION', store().setType('VEC3').setArray(Float32Array.from(positions)))
      .setIndices(store().setArray(Uint32Array.from(indices)));
    const node = document.createNode(name).setMesh(document.createMesh(name).addPrimitive(primitive));
    scene.addChild(node);
    change?.(node, document);
  }
  return new NodeIO().writeBinary(document);
}

/** Each number is given with its axis. */
export const mapped = (mesh: MeshInput, change: (value: number, axis: number) => number): MeshInput => ({
  ...mesh,
  positions: Float32Array.from(mesh.positions, (value, at) => change(value, at % 3)),
});

/** Two people, side by side. */
export const coupleOf = (person: MeshInput) =>
  sceneOf({ Ann: person, Bo: mapped(person, (value, axis) => 0.9 * value + (axis === 0 ? 3 : 0)) });
