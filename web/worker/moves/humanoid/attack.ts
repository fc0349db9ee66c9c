import { HOME, type Move, step } from '../move.js';

/** A cut from over the shoulder, with a step. What the hand holds leads it. */
// biome-ignore format: one key a line
export const attack: Move = {
  seconds: 1.35, needs: 'armed',
  keys: [
    { at: 0.12, balance: 0.5, right: { fingers: 85 } },
    { at: 0.36, hips: [-0.05, -0.08, -0.08], pelvis: [-3, -24, 0], chest: [-8, -48, 4], gaze: [2, -6, 0] },
    { at: 0.36, right: { hand: [0.42, 0.56, 0.08], elbow: 10, aim: [-0.2, 0.3, -0.95], wields: 1 }, left: { hand: [0.3, -0.2, 0.7], fingers: 40 } },
    { at: 0.5, right: { hand: [0.38, 0.55, 0.66], aim: [0.2, 0.95, 0.1] } },
    { at: 0.58, ease: 'hit', hips: [0.03, -0.13, 0.2], pelvis: [10, 8, 0], chest: [20, 24, -4], gaze: [10, 2, 0] },
    { at: 0.58, right: { hand: [0.2, -0.02, 0.95], aim: [0.1, 0.55, 0.85] } },
    { at: 0.72, ease: 'burst', hips: [0.04, -0.17, 0.24], pelvis: [11, 12, 0], chest: [25, 36, -6], gaze: [14, 8, 0] },
    { at: 0.72, ease: 'burst', right: { hand: [-0.2, -0.5, 0.78], elbow: 15, aim: [-0.6, -0.2, 0.75], footHeel: 35 }, left: { hand: [0.45, -0.6, -0.2] } },
    { at: 0.88, hips: [0.02, -0.14, 0.18], chest: [20, 30, -4], right: { hand: [-0.1, -0.58, 0.7], aim: [-0.5, -0.1, 0.8], wields: 1, fingers: 85 } },
    { at: 0.4, right: { footHeel: 0 } },
    { at: 1.08, hips: [-0.04, -0.06, 0], right: { footHeel: 0 } },
    ...step('left', [0.3, 0.57], HOME, [0.04, 0, 0.42]),
    ...step('left', [0.92, 1.22], [0.04, 0, 0.42], HOME),
  ],
};
