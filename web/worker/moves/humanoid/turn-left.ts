import { type Move, stepRound } from '../move.js';

/** A quarter turn in four steps. The head goes first. */
// biome-ignore format: one key a line
export const turnLeft: Move = {
  seconds: 1.4,
  keys: [
    { at: 0.08, turn: 0 },
    { at: 0.22, gaze: [2, 32, 0], chest: [4, 10, 0], hips: [-0.06, -0.035, 0] },
    { at: 0.6, hips: [0.06, -0.035, 0], gaze: [2, 18, 0], left: { hand: [0.22, -0.92, -0.05] }, right: { hand: [0.14, -0.9, 0.25] } },
    { at: 0.88, hips: [-0.05, -0.03, 0] },
    { at: 1.12, hips: [0.03, -0.025, 0] },
    { at: 1.2, turn: 90 },
    ...stepRound('left', [0.1, 0.45], 0, 50),
    ...stepRound('right', [0.45, 0.76], 0, 60),
    ...stepRound('left', [0.76, 1.03], 50, 90),
    ...stepRound('right', [1.03, 1.3], 60, 90),
  ],
};
