/** The beast in motion, by hinges and a camera that owe nothing to Marrow. */
import type { Pixels, Vector } from 'marrow-rig';
import { MathUtils, PerspectiveCamera, Triangle, Vector3 } from 'three';
import { beast } from './beast.js';
import { rowsOf } from './figure.js';

export const BEAST = beast();

export const pointsOf = (xyz: ArrayLike<number>) => rowsOf(xyz).map((row) => new Vector3().fromArray(row));

export const REST = pointsOf(BEAST.positions);

export interface Hinge {
  pivot: Vector;
  axis: Vector;
  /** How much of the turn a point of the rest pose takes. */
  share(point: Vector3): number;
}

const { smoothstep } = MathUtils;

export const HINGES = {
  knee: {
    pivot: [0.12, 0.34, 0.28],
    axis: [1, 0, 0],
    share: ({ x, y, z }) => (x > 0 && z > 0 ? 1 - smoothstep(y, 0.3, 0.38) : 0),
  },
  neck: {
    pivot: [0, 0.82, 0.47],
    axis: [1, 0, 0],
    share: ({ y, z }) => (z > 0.3 ? smoothstep(0.75 * (y - 0.82) + 0.66 * (z - 0.47), 0, 0.08) : 0),
  },
  tail: { pivot: [0, 0.68, -0.66], axis: [-1, 0, 0], share: ({ z }) => 1 - smoothstep(z, -0.7, -0.62) },
} satisfies Record<string, Hinge>;

/** Poses from the rest pose on, in which each hinge swings at a pace of its own. */
export function poseSequence(
  count: number,
  hinges: Hinge[] = Object.values(HINGES),
  travel = 0,
): Vector3[][] {
  return Array.from({ length: count }, (_, frame) =>
    REST.map((rest) => {
      const time = frame / (count - 1);
      const posed = rest.clone();
      hinges.forEach(({ pivot, axis, share }, index) => {
        const centre = new Vector3(...pivot);
        const angle = 0.8 * Math.sin((1.6 + 0.7 * index) * time);
        posed.lerp(
          posed
            .clone()
            .sub(centre)
            .applyAxisAngle(new Vector3(...axis), angle)
            .add(centre),
          share(rest),
        );
      });
      return posed.setZ(posed.z + travel * time);
    }),
  );
}

export const meshOf = (pose: Vector3[]) => ({
  ...BEAST,
  positions: pose.flatMap((point) => point.toArray()),
});

export const meanGap = (a: Vector3[], b: Vector3[]) =>
  a.reduce((sum, point, at) => sum + point.distanceTo(b[at] as Vector3), 0) / a.length;

export const SIDE = 256;
const CAMERA = new PerspectiveCamera(32, 1, 1, 8);
CAMERA.position.set(3.4, 1.3, 2.1);
CAMERA.lookAt(0, 0.55, 0);
CAMERA.updateMatrixWorld();

/** In shares of the picture from its top left, and then in depth. */
export function project(point: Vector3, camera = CAMERA): Vector3 {
  const { x, y, z } = point.clone().project(camera);
  return new Vector3((1 + x) / 2, (1 - y) / 2, z);
}

const blotches = ({ x, y, z }: Vector3) =>
  [0, 2, 4].map(
    (turn) =>
      110 + 45 * Math.sin(31 * y + 17 * z + turn) + 45 * Math.sin(37 * z - 23 * y + 29 * x + 2 * turn),
  );

/** `paint` is given a point of the rest pose, and its depth from 0 to 1. */
export function renderFrame(
  pose: Vector3[],
  paint: (rest: Vector3, depth: number) => number[] = blotches,
  { indices = BEAST.indices as ArrayLike<number>, rest = REST, camera = CAMERA } = {},
): Pixels {
  const data = new Uint8ClampedArray(4 * SIDE * SIDE)
    .fill(235)
    .map((grey, at) => (at % 4 === 3 ? 255 : grey));
  const depths = new Float32Array(SIDE * SIDE).fill(1);
  const seen = pose.map((point) => project(point, camera));
  const flat = seen.map(({ x, y }) => new Vector3(SIDE * x, SIDE * y, 0));
  const [pixel, shares] = [new Vector3(), new Vector3()];
  for (const face of rowsOf(indices)) {
    const corners = face.map((vertex) => flat[vertex]) as [Vector3, Vector3, Vector3];
    const blend = (points: Vector3[]) =>
      face.reduce(
        (sum, vertex, at) => sum.addScaledVector(points[vertex] as Vector3, shares.getComponent(at)),
        new Vector3(),
      );
    const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
    for (let y = Math.round(Math.min(...ys)); y < Math.max(...ys); y++) {
      for (let x = Math.round(Math.min(...xs)); x < Math.max(...xs); x++) {
        const isInside =
          Triangle.getBarycoord(pixel.set(x + 0.5, y + 0.5, 0), ...corners, shares) &&
          Math.min(...shares) >= 0;
        const depth = isInside ? blend(seen).z : 1;
        if (depth >= Number(depths[SIDE * y + x])) continue;
        depths[SIDE * y + x] = depth;
        data.set(paint(blend(rest), depth), 4 * (SIDE * y + x));
      }
    }
  }
  return { width: SIDE, height: SIDE, data };
}

export function objOf(pose: Vector3[]): string {
  const faces = rowsOf(BEAST.indices).map((face) => `f ${face.map((vertex) => vertex + 1).join(' ')}`);
  return [...pose.map((point) => `v ${point.toArray().join(' ')}`), ...faces, ''].join('\n');
}
