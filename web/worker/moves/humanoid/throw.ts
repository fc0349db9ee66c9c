import { HOME, type Move, step } from '../move.js';

/** Overarm: the free hand points, the hips open, and the arm whips through. */
// biome-ignore format: one key a line
export const hurl: Move = {
  seconds: 1.5, needs: 'empty',
  keys: [
    { at: 0.15, right: { fingers: 60, wields: 1 } },
    { at: 0.45, hips: [-0.04, -0.06, -0.1], pelvis: [-4, -36, 0], chest: [-10, -70, 6], gaze: [-4, -8, 0], right: { hand: [0.74, 0.32, -0.15], elbow: -25, wrist: -25, palm: 40, footHeel: 0 }, left: { hand: [0.85, 0.2, 0.38], fingers: 12 } },
    { at: 0.62, pelvis: [2, 0, 0], chest: [-4, -12, -6], right: { hand: [0.42, 0.62, 0.02], elbow: -10, fingers: 60, wrist: -35 } },
    { at: 0.71, hips: [0.03, -0.14, 0.2], chest: [22, 26, -8], gaze: [2, 2, 0], right: { hand: [0.4, 0.56, 0.7], fingers: 6, wrist: 15, palm: 60 }, left: { hand: [0.3, -0.5, 0.1] } },
    { at: 0.88, ease: 'burst', hips: [0.04, -0.13, 0.25], pelvis: [14, 16, 0], chest: [30, 34, -4], gaze: [10, 6, 0], right: { hand: [-0.3, -0.4, 0.8], elbow: 10, wrist: 25, footHeel: 45, wields: 1 } },
    { at: 1.22, hips: [-0.04, -0.05, 0], right: { footHeel: 0 } },
    ...step('left', [0.3, 0.62], HOME, [0.03, 0, 0.4]),
    ...step('left', [1.06, 1.38], [0.03, 0, 0.4], HOME),
  ],
};
