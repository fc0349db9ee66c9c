import { at, type Mesh, vertexOf } from './rig.ts';

/** Halves the longest edges, until there are `wanted` more triangles or every edge is halved. */
function halveEdges(mesh: Mesh, wanted: number): Mesh {
  const count = mesh.positions.length / 3;
  const keyOf = (a: number, b: number) => Math.min(a, b) * 2 ** 26 + Math.max(a, b);
  const edges = new Map<number, { a: number; b: number; length: number; sides: number; middle?: number }>();
  for (const [corner, a] of mesh.indices.entries()) {
    const b = at(mesh.indices, corner % 3 === 2 ? corner - 2 : corner + 1);
    const edge = edges.get(keyOf(a, b)) ?? {
      a,
      b,
      length: vertexOf(mesh, a).distanceTo(vertexOf(mesh, b)),
      sides: 0,
    };
    edge.sides++;
    edges.set(keyOf(a, b), edge);
  }

  const positions = Array.from(mesh.positions);
  let gained = 0;
  for (const edge of [...edges.values()].sort((one, other) => other.length - one.length)) {
    if (gained >= wanted) break;
    gained += edge.sides;
    edge.middle = positions.length / 3;
    positions.push(...vertexOf(mesh, edge.a).lerp(vertexOf(mesh, edge.b), 0.5));
  }

  // The longest edge first keeps triangles from growing thin (Rivara 1984).
  const indices: number[] = [];
  function divide(...corners: number[]): void {
    let [longest, cut] = [-1, [] as number[]];
    for (const [side, a] of corners.entries()) {
      const [b, c] = [at(corners, (side + 1) % 3), at(corners, (side + 2) % 3)];
      const edge = a < count && b < count ? edges.get(keyOf(a, b)) : undefined;
      if (edge?.middle !== undefined && edge.length > longest)
        [longest, cut] = [edge.length, [a, b, c, edge.middle]];
    }
    if (longest < 0) {
      indices.push(...corners);
      return;
    }
    const [a, b, c, middle] = cut as [number, number, number, number];
    divide(a, middle, c);
    divide(middle, b, c);
  }
  for (let start = 0; start < mesh.indices.length; start += 3)
    divide(...mesh.indices.subarray(start, start + 3));
  return { positions: Float32Array.from(positions), indices: Uint32Array.from(indices) };
}

/** The same surface in at least this many triangles, and hardly more. */
export function refine(mesh: Mesh, triangles: number): Mesh {
  const wanted = triangles - mesh.indices.length / 3;
  return wanted > 0 ? refine(halveEdges(mesh, wanted), triangles) : mesh;
}
