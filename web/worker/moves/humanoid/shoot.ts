import type { Move } from '../move.js';

/** Raises a gun in both hands, fires, and rides the recoil. */
// biome-ignore format: one key a line
export const shoot: Move = {
  seconds: 1.4, needs: 'armed',
  keys: [
    { at: 0.32, hips: [0, -0.06, 0.02], pelvis: [2, -6, 0], chest: [6, 0, 0], gaze: [6, 0, -5], both: { fingers: 70, palm: -15, wields: 1 } },
    { at: 0.32, right: { hand: [-0.27, 0.14, 0.92], aim: [0, 0.2, 0.98] }, left: { hand: [-0.3, 0.07, 0.86] } },
    { at: 0.6, chest: [7, 0, 0], right: { hand: [-0.27, 0.14, 0.92], wrist: 0 }, left: { hand: [-0.3, 0.07, 0.86] } },
    { at: 0.66, ease: 'burst', chest: [0, -2, 0], gaze: [1, 0, -4], right: { hand: [-0.25, 0.3, 0.78] }, left: { hand: [-0.3, 0.22, 0.74] } },
    { at: 0.86, chest: [6, 0, 0], gaze: [6, 0, -5], right: { hand: [-0.27, 0.14, 0.91] }, left: { hand: [-0.3, 0.07, 0.85] } },
    { at: 1, hips: [0, -0.06, 0.02], both: { fingers: 70, palm: -15, wields: 1 }, right: { hand: [-0.26, 0.1, 0.9], aim: [0, 0.2, 0.98] }, left: { hand: [-0.29, 0.04, 0.84] } },
  ],
};
