import { HOME, type Recipe } from '../move.js';

/** From standing, a little way forward, and back to standing. */
// biome-ignore format: one key a line
export const jump: Recipe = ({ heft }) => ({
  seconds: 1.6,
  keys: [
    { at: 0.12, both: { hand: [0.15, -0.9, 0.25] } },
    { at: 0.4, hips: [0, -0.32, -0.14], pelvis: [26, 0, 0], chest: [42, 0, 0], gaze: [14, 0, 0], both: { hand: [0.22, -0.8, -0.5], footHeel: 0 } },
    { at: 0.57, ease: 'hit', hips: [0, 0.04, 0], pelvis: [3, 0, 0], chest: [3, 0, 0], both: { footHeel: 42 } },
    { at: 0.55, loose: 0, travel: [0, 0, 0], both: { hand: [0.2, -0.1, 0.8], foot: HOME } },
    { at: 0.62, loose: 1, travel: [0, 0, 0.04], both: { foot: HOME } },
    { at: 0.82, ease: 'burst', hips: [0, 0.5 - 0.2 * heft, 0], gaze: [-5, 0, 0], both: { hand: [0.35, 0.68, 0.48], foot: [0, 0.24, 0] } },
    { at: 1.02, loose: 1, travel: [0, 0, 0.86], both: { foot: HOME } },
    { at: 1.07, ease: 'hit', hips: [0, 0.02, 0] },
    { at: 1.07, loose: 0, travel: [0, 0, 0.9], pelvis: [5, 0, 0], chest: [8, 0, 0], both: { footHeel: 32, hand: [0.45, -0.4, 0.6] } },
    { at: 1.24, ease: 'burst', hips: [0, -0.3, -0.12], pelvis: [20, 0, 0], chest: [32, 0, 0], gaze: [12, 0, 0], both: { footHeel: 0, hand: [0.3, -0.55, 0.66] } },
  ],
});
