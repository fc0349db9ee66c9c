import type { Move } from '../move.js';
import { FIST, GUARD } from '../poses.js';

/** Throws both fists up, twice, on its toes. */
// biome-ignore format: one key a line
export const cheer: Move = {
  seconds: 2,
  keys: [
    { at: 0.28, hips: [0, -0.16, -0.04], pelvis: [8, 0, 0], chest: [18, 0, 0], gaze: [12, 0, 0], both: { ...GUARD, wields: 1, footHeel: 0 } },
    { at: 0.52, hips: [0, 0.04, 0.03], pelvis: [0, 0, 0], chest: [-12, 0, 0], gaze: [-24, 0, 0], jaw: 18, both: { hand: [0.45, 0.86, 0.18], footHeel: 30 } },
    { at: 0.84, hips: [0, -0.12, -0.01], chest: [2, 0, 0], gaze: [-6, 0, 0], both: { hand: [0.42, 0.42, 0.28], footHeel: 0 } },
    { at: 1.1, hips: [0, 0.04, 0.03], chest: [-13, 0, 0], gaze: [-26, 0, 0], jaw: 18, both: { hand: [0.5, 0.84, 0.15], footHeel: 30 } },
    { at: 1.38, hips: [0, -0.03, 0], chest: [-8, 0, 0], both: { ...FIST, hand: [0.48, 0.78, 0.2], footHeel: 0, wields: 1 } },
    { at: 1.66, both: { hand: [0.2, -0.3, 0.52] } },
  ],
};
