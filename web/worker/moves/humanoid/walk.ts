import type { Move } from '../move.js';

/** The body vaults over each foot and leans onto it, while the shoulders turn against the hips. */
// biome-ignore format: one key a line
export const walk: Move = {
  seconds: 1.1,
  gait: { stride: 1.45, duty: 0.6, lift: 0.045, toeOff: 44, curl: 66, heelStrike: 20, narrowing: 0.2, ahead: -0.07 },
  keys: [
    { at: 0.04, hips: [0, -0.036, 0], pelvis: [3, -7, 2], chest: [5.5, 7, -0.5], gaze: [2, 1, 0] },
    { at: 0.29, hips: [0.028, -0.004, 0], pelvis: [3, 0, 2.8], chest: [4, 0, -1.8], gaze: [0.5, 0, 0] },
    { at: 0.05, left: { hand: [0.16, -0.94, -0.26] }, right: { hand: [0.08, -0.83, 0.45] } },
    { at: 0.3, left: { hand: [0.15, -0.97, 0.07] }, right: { hand: [0.15, -0.945, 0.12] } },
    { at: 0.18, left: { wrist: 9 }, right: { wrist: 0 } },
  ],
};
