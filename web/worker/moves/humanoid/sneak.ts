import type { Move } from '../move.js';

/** Crouched, with each foot lifted high and set down toes first. */
// biome-ignore format: one key a line
export const sneak: Move = {
  seconds: 1.4,
  gait: { stride: 1.1, duty: 0.66, lift: 0.13, peak: 0.55, toeOff: 35, curl: 50, heelStrike: -14, narrowing: -0.2, ahead: 0.04 },
  keys: [
    { at: 0.08, hips: [0, -0.33, -0.04], pelvis: [22, -7, 1], chest: [40, 7, 0], gaze: [8, 5, 0], both: { fingers: 30, palm: 55, wrist: 25 } },
    { at: 0.33, hips: [0.05, -0.27, -0.04], pelvis: [22, 0, 3], chest: [36, 0, -3] },
    { at: 0.1, left: { hand: [0.26, -0.5, 0.4] }, right: { hand: [0.16, -0.24, 0.62] } },
  ],
};
