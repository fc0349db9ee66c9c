import type { Move } from '../move.js';
import { GUARD } from '../poses.js';

/** Forearms up before the face, and a blow taken on them. A shield comes up with its arm. */
// biome-ignore format: one key a line
export const block: Move = {
  seconds: 1.25,
  keys: [
    { at: 0.2, hips: [0, -0.13, -0.03], pelvis: [6, -10, 0], chest: [16, -10, 0], gaze: [16, 0, 0], both: { ...GUARD, hand: [-0.22, 0.42, 0.46], elbow: -5, palm: 0, wields: 0.65 } },
    { at: 0.44, hips: [0, -0.14, -0.03], chest: [17, -10, 0], gaze: [17, 0, 0], both: { hand: [-0.22, 0.43, 0.47] } },
    { at: 0.52, ease: 'burst', hips: [0, -0.2, -0.12], chest: [6, -14, 0], gaze: [20, 0, 0], both: { hand: [-0.2, 0.36, 0.38] } },
    { at: 0.85, hips: [0, -0.13, -0.04], pelvis: [6, -10, 0], chest: [15, -10, 0], gaze: [14, 0, 0], both: { ...GUARD, hand: [-0.22, 0.4, 0.46], elbow: -5, palm: 0, wields: 0.65 } },
  ],
};
