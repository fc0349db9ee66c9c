import type { Vector } from 'marrow-rig';
import type { Mesh } from 'three';
import { ball, gloss, rod } from './parts.ts';
import { clay, dye, type Stroke, sculpt } from './sculpt.ts';
import { curve, egg, limb, mirrored, sheet } from './shapes.ts';

const SCALES = '#5a4bc4';
const BELLY = '#f4cf8e';
const MEMBRANE = '#ee6f8f';

/** Height and length along the back, for each spine. */
// biome-ignore format: a table
const RIDGE: [y: number, z: number][] = [
  [1.09, 0.5], [0.95, 0.44], [0.81, 0.35], [0.74, 0.16], [0.72, -0.02], [0.69, -0.2], [0.62, -0.42], [0.5, -0.64], [0.43, -0.86],
];

/** Four legs, two wings, a long neck and a tail. */
export function dragon(): Mesh[] {
  const [horn, iris, pupil] = [gloss('#f3dfb8'), gloss('#ffc933'), gloss('#1a1214')];
  return [
    sculpt(0.0215, [...body(), ...mirrored(legs), ...mirrored(wing)]),
    ...RIDGE.map(([y, z]) => rod(horn, [0, y - 0.04, z + 0.02], [0, y + 0.06, z - 0.04], 0.032, 0.003)),
    ...mirrored((s) => [
      rod(horn, [s * 0.05, 1.21, 0.64], [s * 0.1, 1.36, 0.5], 0.03, 0.004),
      ball(iris, [s * 0.066, 1.187, 0.73], 0.028),
      ball(pupil, [s * 0.08, 1.189, 0.742], [0.012, 0.019, 0.012]),
    ]),
  ];
}

function body(): Stroke[] {
  return [
    ...clay(
      SCALES,
      0.08,
      egg([0, 0.54, 0.16], [0.175, 0.19, 0.25]),
      egg([0, 0.52, -0.2], [0.145, 0.15, 0.24]),
    ),
    ...clay(
      SCALES,
      0.06,
      curve([0, 0.6, 0.32, 0.13], [0, 0.75, 0.46, 0.095], [0, 0.93, 0.53, 0.075], [0, 1.1, 0.6, 0.068]),
    ),
    ...clay(
      SCALES,
      0.04,
      egg([0, 1.16, 0.67], [0.095, 0.09, 0.12]),
      egg([0, 1.12, 0.82], [0.064, 0.052, 0.115]),
    ),
    ...clay(
      SCALES,
      0.05,
      curve(
        [0, 0.52, -0.36, 0.11],
        [0, 0.42, -0.6, 0.078],
        [0, 0.37, -0.84, 0.054],
        [0, 0.41, -1.06, 0.036],
        [0, 0.5, -1.22, 0.024],
      ),
    ),
    ...clay(MEMBRANE, 0.015, sheet([0.075, 0.49, -1.2], [-0.075, 0.49, -1.2], [0, 0.59, -1.36], 0.019)),
    ...dye(
      BELLY,
      0.02,
      curve(
        [0, 1.03, 0.86, 0.06],
        [0, 1.04, 0.69, 0.06],
        [0, 0.9, 0.61, 0.06],
        [0, 0.69, 0.54, 0.08],
        [0, 0.44, 0.37, 0.11],
        [0, 0.32, 0.1, 0.11],
        [0, 0.33, -0.3, 0.08],
        [0, 0.29, -0.8, 0.04],
      ),
    ),
  ];
}

function legs(s: number): Stroke[] {
  const foot = (x: number, z: number) =>
    [-1, 0, 1].map((toe) => limb([x, 0.045, z, 0.043], [x + toe * 0.045, 0.026, z + 0.1, 0.024]));
  return [
    ...clay(
      SCALES,
      0.04,
      limb([s * 0.14, 0.5, 0.26, 0.085], [s * 0.2, 0.29, 0.19, 0.056], [s * 0.2, 0.07, 0.28, 0.042]),
    ),
    ...clay(
      SCALES,
      0.04,
      limb(
        [s * 0.12, 0.49, -0.27, 0.11],
        [s * 0.21, 0.32, -0.16, 0.07],
        [s * 0.22, 0.18, -0.33, 0.046],
        [s * 0.22, 0.06, -0.3, 0.042],
      ),
    ),
    ...clay(SCALES, 0.012, ...foot(s * 0.2, 0.28), ...foot(s * 0.22, -0.3)),
  ];
}

function wing(s: number): Stroke[] {
  const shoulder: Vector = [s * 0.11, 0.68, 0.2];
  const elbow: Vector = [s * 0.37, 0.9, 0.12];
  const wrist: Vector = [s * 0.6, 1.22, 0.2];
  const tip: Vector = [s * 1.16, 1.24, 0];
  const middle: Vector = [s * 0.97, 0.89, -0.16];
  const inner: Vector = [s * 0.62, 0.72, -0.17];
  // The membrane's edge dips between two fingers.
  const web = (hub: Vector, a: Vector, b: Vector) => {
    const between = (axis: 0 | 1 | 2) => 0.4 * (a[axis] + b[axis]) + 0.2 * hub[axis];
    return [a, b].map((end) => sheet(hub, end, [between(0), between(1), between(2)], 0.019));
  };
  return [
    ...clay(
      MEMBRANE,
      0.002,
      ...web(wrist, tip, middle),
      ...web(wrist, middle, inner),
      sheet(wrist, inner, elbow, 0.019),
      sheet(elbow, inner, [s * 0.3, 0.72, 0], 0.019),
      sheet(shoulder, elbow, [s * 0.3, 0.72, 0], 0.019),
    ),
    ...clay(SCALES, 0.025, limb([...shoulder, 0.062], [...elbow, 0.043], [...wrist, 0.038], [...tip, 0.027])),
    ...clay(SCALES, 0.008, ...[middle, inner].map((end) => limb([...wrist, 0.036], [...end, 0.028]))),
  ];
}
