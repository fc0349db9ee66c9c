import type { Key, Move } from '../move.js';
import { STANDING } from '../poses.js';

/** A hand raised beside the head, and waved from the elbow. */
// biome-ignore format: one key a line
export const wave: Move = {
  seconds: 3, loops: true, needs: 'empty',
  keys: [
    { at: 0, ...STANDING, right: { ...STANDING.right, wields: 0 } },
    { at: 0.09, right: { hand: [0.3, -0.25, 0.52] } },
    { at: 0.2, hips: [0.03, -0.014, 0], pelvis: [0, -3, 2], chest: [0, -6, -4], gaze: [-2, -3, 5], right: { palm: 20, elbow: -28, fingers: 4, wrist: -8, wields: 1 } },
    ...[0.2, 0.36, 0.52, 0.68].map((at): Key => ({ at, right: { hand: [0.42, 0.54, 0.26] } })),
    ...[0.28, 0.44, 0.6, 0.76].map((at): Key => ({ at, right: { hand: [0.76, 0.42, 0.24] } })),
    { at: 0.76, hips: [0.03, -0.014, 0], pelvis: [0, -3, 2], chest: [0, -6, -4], gaze: [-2, -3, 4], right: { palm: 20, elbow: -28, fingers: 4, wrist: -8, wields: 1 } },
    { at: 0.87, right: { hand: [0.35, -0.35, 0.52] } },
  ],
};
