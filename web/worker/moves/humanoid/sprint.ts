import type { Move } from '../move.js';

/** Low and far forward, on the balls of the feet, with open hands. */
// biome-ignore format: one key a line
export const sprint: Move = {
  seconds: 0.58,
  gait: { stride: 3.9, duty: 0.23, lift: 0.5, peak: 0.36, toeOff: 60, curl: 105, heelStrike: -12, narrowing: 0.6, ahead: -0.2 },
  keys: [
    { at: 0.11, hips: [0.01, -0.14, 0], pelvis: [22, 0, 4], chest: [34, 3, -1], gaze: [10, 0, 0], both: { fingers: 22, elbow: -15 } },
    { at: 0.37, hips: [0, -0.03, 0], pelvis: [24, 11, -1], chest: [30, -22, -3], gaze: [6, -2, 0], sway: 10 },
    { at: 0.15, left: { hand: [0.14, -0.56, 0.32] }, right: { hand: [0.14, -0.62, 0.32] } },
    { at: 0.4, left: { hand: [-0.04, 0.22, 0.58] }, right: { hand: [0.2, -0.72, -0.3] } },
  ],
};
