import type { Move } from '../move.js';

/** Draws power in between the hands, and sends it ahead. */
// biome-ignore format: one key a line
export const cast: Move = {
  seconds: 1.8,
  keys: [
    { at: 0.35, hips: [0, -0.03, -0.02], chest: [-10, 0, 0], gaze: [-16, 0, 0], both: { hand: [0.62, 0.3, 0.45], palm: -60, fingers: 15, wields: 1 } },
    { at: 0.75, hips: [-0.04, -0.14, -0.08], pelvis: [2, -22, 0], chest: [10, -38, 0], gaze: [8, -8, 0] },
    { at: 0.75, right: { hand: [0.02, -0.52, 0.28], palm: -50, fingers: 45, wrist: 0 }, left: { hand: [-0.48, -0.3, 0.48], palm: 60, fingers: 45, wrist: 0 } },
    { at: 0.96, ease: 'hit', hips: [0.02, -0.15, 0.12], pelvis: [6, 0, 0], chest: [14, 2, 0], gaze: [4, 0, 0], both: { hand: [-0.16, 0.2, 0.94], palm: 60, wrist: -55, fingers: 4 } },
    { at: 1.35, hips: [0.02, -0.13, 0.1], chest: [12, 2, 0], both: { hand: [-0.12, 0.18, 0.93], palm: 60, wrist: -50, fingers: 6, wields: 1 } },
  ],
};
