import type { Move } from '../move.js';

/** The hips turn towards the way, so that the legs can pass, and the chest keeps to the front. */
// biome-ignore format: one key a line
export const strafeLeft: Move = {
  seconds: 1.1, alternates: false,
  gait: { stride: 1.2, duty: 0.6, lift: 0.07, toeOff: 30, curl: 42, heelStrike: 8, heading: 90, facing: 55, narrowing: -0.5, ahead: -0.04 },
  keys: [
    { at: 0.04, hips: [0, -0.07, 0], pelvis: [3, 38, 1], chest: [7, 12, -3], gaze: [2, 0, 0] },
    { at: 0.29, hips: [0, -0.04, -0.02] },
    { at: 0.54, hips: [0, -0.07, 0], pelvis: [3, 54, -1], chest: [7, 6, -2] },
    { at: 0.79, hips: [0, -0.04, 0.02] },
    { at: 0.06, left: { hand: [0.24, -0.86, 0.1] }, right: { hand: [0.12, -0.76, 0.42] } },
    { at: 0.56, left: { hand: [0.26, -0.76, 0.38] }, right: { hand: [0.26, -0.86, 0.16] } },
  ],
};
