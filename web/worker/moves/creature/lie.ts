import type { Recipe } from '../move.js';

/** On its belly, with its forelegs ahead and its head up. */
// biome-ignore format: one key a line
export const lie: Recipe = ({ legPairs }) => legPairs !== 2 ? undefined : {
  seconds: 5, loops: true,
  keys: [
    { at: 0, hips: [0, -0.85, 0], shoulders: -0.8, neck: [0, 0, 0], gaze: [3, 0, 0], sway: 14, tail: [35, 0, 0], both: { foot: [0.22, 0, 0.3], fore: [0.04, 0, 0.82] } },
    { at: 0.3, gaze: [0, 14, 2], neck: [-3, 7, 0], chest: [-1.2, 0, 0] },
    { at: 0.55, gaze: [10, 0, 0], neck: [8, 0, 0], chest: [0, 0, 0] },
    { at: 0.8, gaze: [4, -10, 0], chest: [-1.2, 0, 0] },
    { at: 0.05, chest: [0, 0, 0] },
  ],
};
