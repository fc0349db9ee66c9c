import type { Move } from '../move.js';

/** Squats, takes something from the floor, and looks at it. */
// biome-ignore format: one key a line
export const pickUp: Move = {
  seconds: 2.1, needs: 'empty',
  keys: [
    { at: 0.2, gaze: [32, -4, 0], balance: 0.6 },
    { at: 0.7, hips: [0, -0.55, -0.22], pelvis: [44, 2, 0], chest: [72, 14, 4], gaze: [62, 0, 0], right: { hand: [0.05, -0.08, 0.98], fingers: 6, palm: 60, wields: 1, footHeel: 22 }, left: { hand: [0.2, -0.45, 0.45] } },
    { at: 0.92, hips: [0, -0.56, -0.22], pelvis: [44, 2, 0], chest: [73, 14, 4], gaze: [62, 0, 0], right: { hand: [0.05, -0.1, 0.97], fingers: 70, palm: 55 } },
    { at: 1.5, hips: [-0.01, -0.04, -0.01], pelvis: [2, -3, -1], chest: [8, 0, 0], gaze: [26, -8, 0], balance: 0.6, right: { hand: [-0.08, -0.36, 0.55], fingers: 70, palm: -45, wields: 1, footHeel: 0 } },
    { at: 1.68, right: { hand: [-0.07, -0.38, 0.54] }, gaze: [24, -8, 0] },
  ],
};
