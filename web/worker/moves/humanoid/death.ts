import { HOME, type Move } from '../move.js';
import { DEAD } from '../poses.js';

/** Struck, it clutches, buckles, and goes over on its back. */
// biome-ignore format: one key a line
export const death: Move = {
  seconds: 2.1, to: DEAD,
  keys: [
    { at: 0.12, ease: 'burst', hips: [0, -0.05, -0.07], chest: [-20, -10, 3], gaze: [-26, -8, 4], both: { hand: [0.4, -0.6, 0.45], fingers: 8 } },
    { at: 0.5, hips: [0.02, -0.22, -0.12], pelvis: [6, -14, 0], chest: [28, -14, 4], gaze: [36, -8, 0], left: { hand: [-0.22, -0.3, 0.42], fingers: 50 }, both: { wields: 0.4 } },
    { at: 0.75, hips: [0.02, -0.4, -0.28], pelvis: [-12, -16, 0], chest: [24, -12, 6], gaze: [38, -4, 6], right: { hand: [0.3, -0.55, 0.55] }, both: { footHeel: 0 } },
    { at: 1.02, ease: 'hit', hips: [0, -0.94, -0.64], pelvis: [-52, -10, 0], chest: [-22, -6, 3], gaze: [14, 0, 0], both: { hand: [0.35, -0.1, 0.75], foot: HOME, footHeel: -25, footToes: 0, wields: 1 } },
    { at: 1.08, both: { foot: [0, 0.1, 0] } },
    { at: 1.22, ease: 'hit', hips: [0, -1, -0.7], pelvis: [-90, -6, 0], chest: [-92, 2, 0], gaze: [-72, 4, 0], left: { hand: [0.6, 0.4, 0.4], foot: [0.03, 0.3, 0.08] }, right: { hand: [0.65, -0.3, 0.45], foot: [0.06, 0.42, 0.2] } },
    { at: 1.34, chest: [-84, 3, 0], gaze: [-58, 12, 0] },
    { at: 1.42, left: { ...DEAD.left, foot: [0.06, 0.08, 0.2] }, right: { ...DEAD.right, foot: [0.1, 0.18, 0.34] } },
    { at: 1.56, ...DEAD },
  ],
};
