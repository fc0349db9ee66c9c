import type { Move } from '../move.js';
import { FALLING } from '../poses.js';

/** In the air, treading and balancing. The game does the falling. */
// biome-ignore format: one key a line
export const fall: Move = {
  seconds: 0.9, loops: true,
  keys: [
    { at: 0, ...FALLING },
    { at: 0.25, left: { hand: [0.8, 0.2, 0.15] }, right: { hand: [0.8, -0.15, 0.32] }, chest: [6, 3, 2] },
    { at: 0.5, left: { hand: [0.84, 0, 0], foot: [0.03, 0.17, -0.06] }, right: { hand: [0.8, 0.16, 0.22], foot: [0.03, 0.24, 0.04] } },
    { at: 0.75, left: { hand: [0.82, -0.2, 0.15] }, right: { hand: [0.84, 0.04, 0] }, chest: [9, -3, -2] },
  ],
};
