/** Applies a rig's cuts to one mesh's geometry. */
import {
  BufferAttribute,
  type BufferGeometry,
  type InterleavedBufferAttribute,
  Matrix3,
  Vector3,
} from 'three';
import type { MeshChanges } from '../api/types/rig.js';
import { type Part, windingOf } from './surface.js';

interface Face {
  /** Among the vertices that Marrow sees, or those that it added. */
  corners: number[];
  /** The mesh's triangle whose material it has. */
  source: number;
}

/** The mesh's triangles, each followed by the patches that have its material. Undefined if none has changed. */
function facesOf(
  part: Part,
  { triangles, triangleSources, replaced, dropped }: MeshChanges,
): Face[] | undefined {
  const { mesh, first, firstTriangle, triangleCount } = part;
  const isOwn = (triangle: number) => triangle >= firstTriangle && triangle < firstTriangle + triangleCount;
  if (!triangleSources.some(isOwn) && !dropped.some(isOwn)) return undefined;
  const faces = Array.from({ length: triangleCount }, (_, source) => {
    const corners = [0, 1, 2].map((corner) => 3 * source + corner);
    return [{ source, corners: corners.map((at) => first + (mesh.geometry.index?.getX(at) ?? at)) }];
  });
  for (const triangle of dropped) faces[triangle - firstTriangle]?.pop();
  const winding = windingOf(part);
  for (const [index, triangle] of triangleSources.entries()) {
    const source = triangle - firstTriangle;
    if (index < replaced) faces[source]?.pop();
    faces[source]?.push({
      source,
      corners: winding.map((corner) => triangles[3 * index + corner] as number),
    });
  }
  return faces.flat();
}

function picked(attribute: BufferAttribute | InterleavedBufferAttribute, rows: number[]): BufferAttribute {
  const { itemSize, name } = attribute;
  const values = new Float32Array(rows.length * itemSize).map((_, at) =>
    attribute.getComponent(rows[Math.floor(at / itemSize)] as number, at % itemSize),
  );
  return Object.assign(new BufferAttribute(values, itemSize), { name });
}

/**
 * The part's geometry with its cuts, and for each of its vertices the index in the rig. Undefined if it has none.
 * `positions` are those that Marrow was given.
 */
export function cutGeometry(
  part: Part,
  changes: MeshChanges,
  positions: ArrayLike<number>,
): { geometry: BufferGeometry; vertices: number[] } | undefined {
  const faces = facesOf(part, changes);
  if (!faces) return undefined;
  const { mesh, toModel, first, count } = part;
  const firstAdded = positions.length / 3;
  const added = [
    ...new Set(faces.flatMap(({ corners }) => corners.filter((vertex) => vertex >= firstAdded))),
  ];
  const own = Array.from({ length: count }, (_, row) => row);
  const vertices = [...own.map((row) => first + row), ...added];
  // Marrow saw all the meshes as one, so a source may be another's.
  const rowsOf = (...lists: Uint32Array[]) => [
    ...own,
    ...added.map((vertex) => {
      const rows = lists.map((list) => (list[vertex - firstAdded] as number) - first);
      return rows.find((row) => row >= 0 && row < count) ?? 0;
    }),
  ];
  const [sources, donors] = [rowsOf(changes.sources, changes.donors), rowsOf(changes.donors)];

  const geometry = mesh.geometry.clone();
  for (const [name, attribute] of Object.entries(mesh.geometry.attributes))
    geometry.setAttribute(name, picked(attribute, name === 'position' ? sources : donors));
  for (const [name, targets] of Object.entries(mesh.geometry.morphAttributes))
    Reflect.set(
      geometry.morphAttributes,
      name,
      targets?.map((target) => picked(target, sources)),
    );

  const { position, normal, tangent } = geometry.attributes;
  const absolutes = geometry.morphTargetsRelative ? [] : (geometry.morphAttributes.position ?? []);
  const toMesh = new Matrix3().setFromMatrix4(toModel).invert();
  const normalToMesh = new Matrix3().setFromMatrix4(toModel).transpose();
  const [value, other] = [new Vector3(), new Vector3()];
  for (const [index, vertex] of added.entries()) {
    const [row, at] = [count + index, vertex - firstAdded];
    const shift = new Vector3()
      .fromArray(positions, 3 * (changes.sources[at] as number))
      .sub(value.fromArray(positions, 3 * (first + (sources[row] as number))))
      .add(value.fromArray(changes.shifts, 3 * at))
      .applyMatrix3(toMesh);
    for (const points of position ? [position, ...absolutes] : [])
      points.setXYZ(row, ...value.fromBufferAttribute(points, row).add(shift).toArray());
    if (value.fromArray(changes.normals, 3 * at).lengthSq() === 0) continue;
    normal?.setXYZ(row, ...value.applyMatrix3(normalToMesh).normalize().toArray());
    tangent?.setXYZ(
      row,
      ...other.fromBufferAttribute(tangent, row).projectOnPlane(value).normalize().toArray(),
    );
  }

  const rowOf = new Map(added.map((vertex, index) => [vertex, count + index]));
  geometry.setIndex(
    faces.flatMap(({ corners }) => corners.map((vertex) => rowOf.get(vertex) ?? vertex - first)),
  );
  const cornersBefore = (corner: number) => 3 * faces.filter(({ source }) => 3 * source < corner).length;
  for (const range of [...geometry.groups, geometry.drawRange]) {
    const start = cornersBefore(range.start);
    Object.assign(range, { start, count: cornersBefore(range.start + range.count) - start });
  }
  return { geometry, vertices };
}
