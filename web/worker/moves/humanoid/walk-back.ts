import type { Move } from '../move.js';

/** Toes first, in short steps, with the weight kept forward. */
// biome-ignore format: one key a line
export const walkBack: Move = {
  seconds: 1.1,
  gait: { stride: 1.05, duty: 0.62, lift: 0.07, peak: 0.5, toeOff: -12, curl: 5, heelStrike: -32, heading: 180, ahead: 0.08 },
  keys: [
    { at: 0.06, hips: [0, -0.05, 0], pelvis: [4, 5, 1], chest: [7, -4, 0], gaze: [0, 0, 0] },
    { at: 0.31, hips: [0.03, -0.02, 0], pelvis: [4, 0, 2.5], chest: [6, 0, -1.5] },
    { at: 0.08, left: { hand: [0.16, -0.84, 0.36] }, right: { hand: [0.2, -0.92, 0] } },
  ],
};
