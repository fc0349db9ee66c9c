import type { Move } from '../move.js';
import { STANDING } from '../poses.js';

/** Breathes, shifts its weight to the other leg and back, and looks about. */
// biome-ignore format: one key a line
export const idle: Move = {
  seconds: 6, loops: true,
  keys: [
    { at: 0, ...STANDING },
    { at: 0.16, chest: [1, -2, 1.6], hips: [-0.028, -0.013, 0.004], gaze: [0, 2, 0] },
    { at: 0.2, left: { hand: [0.16, -0.95, 0.11] }, right: { hand: [0.17, -0.955, 0.05], fingers: 30 } },
    { at: 0.27, gaze: [-2, 20, 2] },
    { at: 0.33, chest: [3.5, 2, 1], hips: [-0.015, -0.02, 0.008], pelvis: [0, -4, -2] },
    { at: 0.42, gaze: [0, 17, 1] },
    { at: 0.5, chest: [1, -1, -1.2], hips: [0.025, -0.016, 0.025], pelvis: [0, -7, 1.8] },
    { at: 0.54, gaze: [3, -2, 0], left: { hand: [0.17, -0.955, 0.1], fingers: 32 }, right: { hand: [0.13, -0.955, 0.13] } },
    { at: 0.67, chest: [3.5, -6, -0.8], hips: [0.022, -0.022, 0.02], pelvis: [0, -7, 1.5], gaze: [1, -15, -2] },
    { at: 0.8, gaze: [0, -12, -1] },
    { at: 0.84, chest: [1, -4, 1], hips: [-0.012, -0.014, 0.005] },
  ],
};
