import { HOME, type Move } from '../move.js';
import { GUARD } from '../poses.js';

/** A front kick: the knee comes up, and the sole drives out. */
// biome-ignore format: one key a line
export const kick: Move = {
  seconds: 1.3,
  keys: [
    { at: 0.2, balance: 1, hips: [0.05, -0.07, 0.05], chest: [10, -10, 0], both: GUARD, right: { foot: HOME, footHeel: 20 } },
    { at: 0.26, right: { foot: [0, 0.14, 0.01] } },
    { at: 0.4, pelvis: [-8, 4, -3], chest: [4, -4, 0], right: { foot: [-0.04, 0.58, 0.35], footHeel: 15 } },
    { at: 0.52, ease: 'hit', hips: [0.06, -0.05, 0.16], pelvis: [-26, 16, -5], chest: [-16, -6, 3], gaze: [8, 0, 0], right: { foot: [-0.06, 0.92, 1.08], footHeel: -70, hand: [0.4, -0.7, -0.1] } },
    { at: 0.6, pelvis: [-25, 16, -5], right: { foot: [-0.06, 0.9, 1.06], footHeel: -68 } },
    { at: 0.78, hips: [0.05, -0.07, 0.08], pelvis: [-6, 2, -3], chest: [4, -6, 0], right: { foot: [-0.03, 0.5, 0.3], footHeel: 15 }, left: GUARD },
    { at: 0.94, right: { ...GUARD, foot: [0, 0.12, 0.01] } },
    { at: 1.02, balance: 1, right: { foot: HOME, footHeel: 0 } },
  ],
};
