import type { Move } from '../move.js';

/** Struck in the chest: it caves in, and the head and the arms are thrown. */
// biome-ignore format: one key a line
export const hit: Move = {
  seconds: 0.75,
  keys: [
    { at: 0.09, ease: 'burst', hips: [0, -0.07, -0.1], pelvis: [-8, -10, 0], chest: [-22, -16, 4], gaze: [8, -6, 4], both: { fingers: 10 }, left: { hand: [0.3, -0.62, 0.5] }, right: { hand: [0.4, -0.66, 0.4] } },
    { at: 0.19, gaze: [-28, -14, 6], hips: [0, -0.11, -0.14], chest: [-18, -14, 3] },
    { at: 0.42, hips: [-0.01, -0.09, -0.06], pelvis: [4, -6, 0], chest: [16, -4, 0], gaze: [14, 0, 0], left: { hand: [-0.08, -0.55, 0.45], fingers: 50 } },
  ],
};
