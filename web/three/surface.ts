import { Matrix4, type Mesh, type Object3D, type SkinnedMesh, Vector3 } from 'three';
import type { MeshInput } from '../api/types/calls.js';

/** A mesh, and where its vertices are among those that Marrow sees. */
export interface Part {
  mesh: Mesh;
  toModel: Matrix4;
  first: number;
  count: number;
  firstTriangle: number;
  triangleCount: number;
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

/** Each mesh's UVs are moved this far from the last's, so that no patch mixes the vertices of two. */
const UV_SPACING = 16;

/** A mirroring transform turns triangles inside out. */
export const windingOf = ({ toModel }: Part) => (toModel.determinant() < 0 ? [0, 2, 1] : [0, 1, 2]);

/** The meshes as one, in model space. */
export function surfaceOf(object: Object3D, meshes: Mesh[]): { parts: Part[]; input: MeshInput } {
  object.updateWorldMatrix(true, false);
  object.updateMatrixWorld(true);
  const cornersOf = ({ geometry }: Mesh) => {
    const { count } = geometry.index ?? geometry.getAttribute('position');
    return count - (count % 3);
  };
  let [total, triangles] = [0, 0];
  const parts = meshes.map((mesh): Part => {
    const { count } = mesh.geometry.getAttribute('position');
    total += count;
    const triangleCount = cornersOf(mesh) / 3;
    triangles += triangleCount;
    const firstTriangle = triangles - triangleCount;
    return {
      mesh,
      toModel: toModel(mesh, object),
      first: total - count,
      count,
      firstTriangle,
      triangleCount,
    };
  });

  const positions = new Float32Array(3 * total);
  const indices = new Uint32Array(3 * triangles);
  const uvs = new Float32Array(2 * total);
  const point = new Vector3();
  let next = 0;
  for (const [number, part] of parts.entries()) {
    const { mesh, toModel, first, count } = part;
    const { index } = mesh.geometry;
    const position = mesh.geometry.getAttribute('position');
    for (let vertex = 0; vertex < count; vertex++)
      point
        .fromBufferAttribute(position, vertex)
        .applyMatrix4(toModel)
        .toArray(positions, 3 * (first + vertex));
    const uv = mesh.geometry.getAttribute('uv');
    for (let vertex = 0; vertex < count; vertex++)
      uvs.set([(uv?.getX(vertex) ?? 0) + UV_SPACING * number, uv?.getY(vertex) ?? 0], 2 * (first + vertex));
    const order = windingOf(part);
    for (let at = 0, end = cornersOf(mesh); at < end; at += 3)
      for (const corner of order) indices[next++] = first + (index?.getX(at + corner) ?? at + corner);
  }
  return { parts, input: { positions, indices, uvs } };
}
