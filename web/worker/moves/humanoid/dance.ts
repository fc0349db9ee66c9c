import type { Move } from '../move.js';

/** Rocks from hip to hip on the beat, and points up on each side. */
// biome-ignore format: one key a line
export const dance: Move = {
  seconds: 2, loops: true, alternates: true,
  keys: [
    { at: 0, hips: [0, -0.16, 0], pelvis: [4, 0, 0], chest: [10, 0, 0], gaze: [10, 0, 0], both: { foot: [0.08, 0, 0], footHeel: 0, fingers: 60, hand: [0.08, -0.25, 0.5] } },
    { at: 0.125, hips: [0.13, -0.05, 0], pelvis: [0, 12, 9], chest: [-2, -10, -9], gaze: [-14, -18, 4], right: { hand: [0.55, 0.78, 0.22], footHeel: 32, fingers: 25 }, left: { hand: [0.3, -0.62, 0.08] } },
    { at: 0.25, hips: [0.1, -0.14, 0], pelvis: [3, 6, 5], chest: [8, 10, -2], gaze: [10, 6, 0], right: { hand: [0.1, 0.1, 0.52], footHeel: 18 }, left: { hand: [0.24, -0.5, 0.3] } },
    { at: 0.375, hips: [0.13, -0.05, 0], pelvis: [0, 14, 9], chest: [-2, -12, -9], gaze: [-14, -18, 4], right: { hand: [0.58, 0.76, 0.2], footHeel: 32, fingers: 25 }, left: { hand: [0.3, -0.62, 0.08] } },
  ],
};
