import { HOME, type Move, step } from '../move.js';
import { DEAD } from '../poses.js';

/** From `death`: sits up on its hands, draws in its feet, and rocks up over them. */
// biome-ignore format: one key a line
export const getUp: Move = {
  seconds: 2.7, from: DEAD,
  keys: [
    { at: 0.3, gaze: [-35, 8, 0], chest: [-78, 2, 0], pelvis: [-86, -4, 0] },
    { at: 0.8, hips: [0, -1, -0.66], pelvis: [-52, 0, 0], chest: [-18, 0, 0], gaze: [12, 0, 0], both: { hand: [0.32, -0.8, -0.4], palm: 20, wrist: -30, wields: 1 } },
    { at: 1.2, hips: [0, -0.95, -0.56], pelvis: [-30, -4, 0], chest: [20, -8, 0], left: { hand: [0.05, -0.3, 0.8], wrist: 5 }, right: { hand: [0.35, -0.88, -0.25] } },
    { at: 1.65, hips: [0, -0.62, -0.3], pelvis: [24, -4, 0], chest: [60, -4, 0], gaze: [26, 0, 0], left: { hand: [0.1, -0.25, 0.75] }, right: { hand: [0.25, -0.4, 0.7], wrist: 5 } },
    { at: 2.1, hips: [0, -0.22, -0.13], pelvis: [20, -4, 0], chest: [36, -3, 0], gaze: [14, 0, 0], both: { hand: [0.14, -0.72, 0.5], wields: 0.3 } },
    { at: 0.5, left: { footHeel: -65, footToes: 20 } },
    { at: 0.82, left: { footHeel: 0, footToes: 0 }, right: { footHeel: -55, footToes: 22 } },
    { at: 1.12, right: { footHeel: 0, footToes: 0 } },
    ...step('left', [0.42, 0.9], [0.06, 0, 0.2], HOME),
    ...step('right', [0.74, 1.2], [0.1, 0, 0.34], HOME),
  ],
};
