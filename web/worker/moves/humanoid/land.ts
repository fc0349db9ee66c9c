import { HOME, type Move } from '../move.js';
import { FALLING } from '../poses.js';

/** From `fall`: the legs reach for the floor, and give. */
// biome-ignore format: one key a line
export const land: Move = {
  seconds: 0.85, from: FALLING,
  keys: [
    { at: 0.07, loose: 1, both: { foot: HOME } },
    { at: 0.11, ease: 'hit', hips: [0, 0, 0], loose: 0, both: { footHeel: 28 } },
    { at: 0.28, ease: 'burst', hips: [0, -0.4, -0.15], pelvis: [24, 0, 0], chest: [42, 0, 0], gaze: [20, 0, 0], both: { footHeel: 0, hand: [0.42, -0.5, 0.6] } },
    { at: 0.55, hips: [-0.01, -0.12, -0.05], chest: [16, -2, 1] },
  ],
};
