import { Matrix4, type Mesh, type Object3D, type SkinnedMesh, Vector3 } from 'three';
import type { MeshInput } from '../api/types/calls.js';

/** A mesh, and where its vertices are among those that Marrow sees. */
export interface Part {
  mesh: Mesh;
  toModel: Matrix4;
  first: number;
  count: number;
}

// By flag, as Three.js itself tells them, so that a mesh from any copy of it is recognised.
const is = (object: Object3D, flag: string) => Reflect.get(object, flag) === true;

export const isMesh = (object: Object3D): object is Mesh => is(object, 'isMesh');
export const isSkinned = (object: Object3D): object is SkinnedMesh => is(object, 'isSkinnedMesh');

/** Three.js cannot skin these. */
export const isInstanced = (mesh: Mesh) =>
  is(mesh, 'isInstancedMesh') || is(mesh, 'isBatchedMesh') || 'instanceCount' in mesh.geometry;

/** Model space is the object's own, but keeps any uneven scale, so that Marrow sees the shape that is drawn. */
export function stretchOf({ scale }: Object3D): Vector3 {
  const sizes = new Vector3(...scale.toArray().map((size) => Math.abs(size) || 1));
  return sizes.divideScalar(Math.max(...sizes));
}

function toModel(mesh: Mesh, object: Object3D): Matrix4 {
  const matrix = new Matrix4();
  const [root, inverse] = isSkinned(mesh) ? [mesh.skeleton?.bones[0], mesh.skeleton?.boneInverses[0]] : [];
  // A skinned mesh is placed by its bones. It is taken in its bind pose, where its root stands.
  if (isSkinned(mesh) && root && inverse)
    matrix
      .copy(mesh.bindMatrixInverse)
      .multiply(root.matrixWorld)
      .multiply(inverse)
      .multiply(mesh.bindMatrix);
  for (let node: Object3D | null = mesh; node && node !== object; node = node.parent)
    matrix.premultiply(node.matrix);
  return matrix.premultiply(new Matrix4().scale(stretchOf(object)));
}

/** The meshes as one, in model space. */
export function surfaceOf(object: Object3D, meshes: Mesh[]): { parts: Part[]; input: MeshInput } {
  object.updateWorldMatrix(true, false);
  object.updateMatrixWorld(true);
  const cornersOf = ({ geometry }: Mesh) => {
    const { count } = geometry.index ?? geometry.getAttribute('position');
    return count - (count % 3);
  };
  let total = 0;
  const parts = meshes.map((mesh): Part => {
    const { count } = mesh.geometry.getAttribute('position');
    total += count;
    return { mesh, toModel: toModel(mesh, object), first: total - count, count };
  });

  const positions = new Float32Array(3 * total);
  const indices = new Uint32Array(meshes.reduce((sum, mesh) => sum + cornersOf(mesh), 0));
  const point = new Vector3();
  let next = 0;
  for (const { mesh, toModel, first, count } of parts) {
    const { index } = mesh.geometry;
    const position = mesh.geometry.getAttribute('position');
    for (let vertex = 0; vertex < count; vertex++)
      point
        .fromBufferAttribute(position, vertex)
        .applyMatrix4(toModel)
        .toArray(positions, 3 * (first + vertex));
    // A mirroring transform turns triangles inside out.
    const order = toModel.determinant() < 0 ? [0, 2, 1] : [0, 1, 2];
    for (let at = 0, end = cornersOf(mesh); at < end; at += 3)
      for (const corner of order) indices[next++] = first + (index?.getX(at + corner) ?? at + corner);
  }
  return { parts, input: { positions, indices } };
}
