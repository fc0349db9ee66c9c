import type { Move } from '../move.js';
import { GUARD } from '../poses.js';

/** Guard up, a cross from the hip, and back to the guard. */
// biome-ignore format: one key a line
export const punch: Move = {
  seconds: 1.05, needs: 'empty',
  keys: [
    { at: 0.22, hips: [-0.02, -0.08, -0.03], pelvis: [2, -18, 0], chest: [8, -28, 0], gaze: [6, -2, 0], both: GUARD, right: { wields: 1, footHeel: 0 } },
    { at: 0.36, ease: 'hit', hips: [0.03, -0.1, 0.1], pelvis: [5, 16, 0], chest: [14, 38, -3], gaze: [8, 4, 0] },
    { at: 0.36, ease: 'hit', right: { hand: [0.42, 0.26, 0.87], palm: 70, elbow: 10, footHeel: 28 }, left: { hand: [0, 0.04, 0.38] } },
    { at: 0.46, chest: [14, 40, -3], hips: [0.03, -0.1, 0.1], right: { hand: [0.43, 0.25, 0.85], palm: 70 } },
    { at: 0.68, hips: [0, -0.07, 0.01], pelvis: [2, -10, 0], chest: [8, -14, 0], both: GUARD, right: { wields: 1, footHeel: 0 } },
  ],
};
