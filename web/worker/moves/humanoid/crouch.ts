import type { Move } from '../move.js';

/** Low on the heel of one foot and the ball of the other, keeping watch. */
// biome-ignore format: one key a line
export const crouch: Move = {
  seconds: 3, loops: true,
  keys: [
    { at: 0, hips: [0, -0.48, -0.18], pelvis: [24, -10, 0], chest: [44, -4, 0], gaze: [8, 0, 0], both: { fingers: 35 } },
    { at: 0, left: { hand: [0.1, -0.4, 0.66], foot: [0.04, 0, 0.1] }, right: { hand: [0.2, -0.42, 0.6], foot: [0.04, 0, -0.24], footHeel: 35 } },
    { at: 0.3, gaze: [6, 16, 0] },
    { at: 0.5, hips: [0.01, -0.465, -0.17], chest: [41, -2, 0], left: { hand: [0.11, -0.44, 0.64] }, right: { hand: [0.21, -0.46, 0.58] } },
    { at: 0.72, gaze: [9, -12, 0] },
  ],
};
