import type { Move } from '../move.js';

/** On a seat as high as its knees, with its hands on its thighs. */
// biome-ignore format: one key a line
export const sit: Move = {
  seconds: 4, loops: true,
  keys: [
    { at: 0, hips: [0, -0.45, -0.42], pelvis: [-10, 0, 0], chest: [9, 0, 0], gaze: [2, 0, 0], both: { hand: [-0.02, -0.7, 0.5], palm: 70, wrist: -8, fingers: 16 }, right: { foot: [0, 0, 0.08] } },
    { at: 0.25, chest: [6.5, 1, 0] },
    { at: 0.35, gaze: [0, 16, 2] },
    { at: 0.5, chest: [9, 2, 0], both: { hand: [-0.02, -0.7, 0.49] } },
    { at: 0.75, chest: [6.5, 0, 0], gaze: [5, -8, 0] },
  ],
};
