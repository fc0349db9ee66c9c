import { HOME, type Move } from '../move.js';
import { FALLING } from '../poses.js';

/** Gathers and springs into `fall`. The game does the rising. */
// biome-ignore format: one key a line
export const jumpStart: Move = {
  seconds: 0.6, to: FALLING,
  keys: [
    { at: 0.2, hips: [0, -0.28, -0.12], pelvis: [22, 0, 0], chest: [38, 0, 0], gaze: [12, 0, 0], both: { hand: [0.22, -0.82, -0.42], footHeel: 0 } },
    { at: 0.34, ease: 'hit', hips: [0, 0.04, 0], pelvis: [2, 0, 0], chest: [0, 0, 0], gaze: [-8, 0, 0], both: { footHeel: 42 } },
    { at: 0.34, loose: 0, both: { hand: [0.3, 0, 0.8], foot: HOME } },
    { at: 0.39, loose: 1, hips: [0, 0.12, 0], both: { foot: [0, 0.02, 0] } },
    { at: 0.45, both: { hand: [0.6, 0.3, 0.55] } },
  ],
};
