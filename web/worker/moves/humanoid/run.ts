import type { Move } from '../move.js';

/** Unlike a walk, it is lowest over the foot and highest in flight. */
// biome-ignore format: one key a line
export const run: Move = {
  seconds: 0.72,
  gait: { stride: 3, duty: 0.29, lift: 0.33, peak: 0.36, toeOff: 52, curl: 90, heelStrike: 6, narrowing: 0.5, ahead: -0.17 },
  keys: [
    { at: 0, hips: [0.004, -0.075, 0] },
    { at: 0.14, hips: [0.014, -0.125, 0], pelvis: [12, 0, 4], chest: [20, 2, -1], gaze: [7, 0, 0], both: { fingers: 70, elbow: -12 } },
    { at: 0.38, hips: [0.002, -0.005, 0], pelvis: [14, 9, -1], chest: [16, -18, -2], gaze: [3, -2, 0], sway: 14 },
    { at: 0.17, left: { hand: [0.14, -0.6, 0.2] }, right: { hand: [0.14, -0.64, 0.22] } },
    { at: 0.42, left: { hand: [-0.06, -0.17, 0.53] }, right: { hand: [0.2, -0.66, -0.22] } },
  ],
};
