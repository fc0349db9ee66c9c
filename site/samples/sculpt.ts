import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  Color,
  MathUtils,
  Mesh,
  MeshStandardMaterial,
  Vector3,
} from 'three';
import { MarchingCubes } from 'three/addons/objects/MarchingCubes.js';
import type { Shape } from './shapes.ts';

/** A shape laid over the strokes before it. */
export interface Stroke {
  shape: Shape;
  colour: Color;
  /** The width of the fillet where it meets them, or of a dye's soft edge. */
  blend: number;
  /** A dye only colours the surface inside it. */
  solid: boolean;
}

const MAX_TRIANGLES = 60_000;
/** Marching cubes skips the outermost cells. */
const BORDER_CELLS = 4;
const FAR = 10;

export function clay(colour: string, blend: number, ...shapes: Shape[]): Stroke[] {
  return shapes.map((shape) => ({ shape, colour: new Color(colour), blend, solid: true }));
}

export function dye(colour: string, blend: number, ...shapes: Shape[]): Stroke[] {
  return clay(colour, blend, ...shapes).map((stroke) => ({ ...stroke, solid: false }));
}

/** One closed, vertex-coloured skin over the strokes, with edges about `cell` long. */
export function sculpt(cell: number, strokes: Stroke[]): Mesh {
  const geometry = meshSurface(
    cell,
    strokes.filter(({ solid }) => solid),
  );
  const positions = geometry.getAttribute('position');
  const colours = new Float32Array(positions.count * 3);
  const point = new Vector3();
  for (let vertex = 0; vertex < positions.count; vertex++) {
    colourAt(point.fromBufferAttribute(positions, vertex), strokes, cell).toArray(colours, vertex * 3);
  }
  geometry.setAttribute('color', new BufferAttribute(colours, 3));
  return new Mesh(geometry, new MeshStandardMaterial({ vertexColors: true, roughness: 0.65 }));
}

/** The quadratic smooth minimum: a union with a fillet. */
function fuse(a: number, b: number, blend: number): number {
  const overlap = Math.max(blend - Math.abs(a - b), 0);
  return Math.min(a, b) - (overlap * overlap) / (4 * blend);
}

function meshSurface(cell: number, strokes: Stroke[]): BufferGeometry {
  const bounds = strokes.reduce((box, { shape }) => box.union(shape.bounds), new Box3());
  const half = Math.ceil(Math.max(...bounds.getSize(new Vector3())) / cell / 2) + BORDER_CELLS;
  const centre = bounds.getCenter(new Vector3());
  const corner = centre.clone().subScalar(half * cell);
  const cubes = new MarchingCubes(2 * half, new MeshStandardMaterial(), false, false, MAX_TRIANGLES);
  const toCell = (point: Vector3) =>
    point
      .sub(corner)
      .divideScalar(cell)
      .round()
      .clampScalar(0, 2 * half - 1);

  // The field is positive inside. Each stroke visits only the cells that it can affect.
  cubes.isolation = 0;
  cubes.field.fill(-FAR);
  const point = new Vector3();
  for (const { shape, blend } of strokes) {
    const reach = shape.bounds.clone().expandByScalar(1.5 * blend + 2 * cell);
    const [low, high] = [toCell(reach.min), toCell(reach.max)];
    for (let z = low.z; z <= high.z; z++) {
      for (let y = low.y; y <= high.y; y++) {
        for (let x = low.x; x <= high.x; x++) {
          const distance = shape.distance(point.set(x, y, z).multiplyScalar(cell).add(corner));
          cubes.setCell(x, y, z, -fuse(-cubes.getCell(x, y, z), distance, blend));
        }
      }
    }
  }
  cubes.update();

  // Its buffers are of a fixed size, and its space runs from -1 to 1.
  const indices = Uint32Array.from(cubes.indexArray.subarray(0, cubes.geometry.drawRange.count));
  const vertices = 1 + indices.reduce((last, index) => Math.max(last, index), 0);
  const used = (values: Float32Array) => new BufferAttribute(values.slice(0, vertices * 3), 3);
  return new BufferGeometry()
    .setIndex(new BufferAttribute(indices, 1))
    .setAttribute('position', used(cubes.positionArray))
    .setAttribute('normal', used(cubes.normalArray))
    .scale(half * cell, half * cell, half * cell)
    .translate(centre.x, centre.y, centre.z);
}

/** The nearest solid's colour, then the dyes. Borders are a cell wide, so they show no stair steps. */
function colourAt(point: Vector3, strokes: Stroke[], cell: number): Color {
  const result = new Color();
  let nearest = FAR;
  for (const { shape, colour, blend, solid } of strokes) {
    if (shape.bounds.distanceToPoint(point) > blend + 2 * cell) continue;
    const distance = shape.distance(point);
    const edge = solid ? cell / 2 : blend;
    result.lerp(colour, 1 - MathUtils.smoothstep(solid ? distance - nearest : distance, -edge, edge));
    if (solid) nearest = Math.min(nearest, distance);
  }
  return result;
}
