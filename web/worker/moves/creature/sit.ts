import type { Recipe } from '../move.js';

/** On its haunches, with its forelegs straight. */
// biome-ignore format: one key a line
export const sit: Recipe = ({ legPairs }) => legPairs !== 2 ? undefined : {
  seconds: 4, loops: true,
  keys: [
    { at: 0, hips: [0, -0.72, 0], shoulders: 0, pelvis: [-14, 0, 0], chest: [4, 0, 0], neck: [-12, 0, 0], gaze: [0, 0, 0], sway: 20, tail: [0, 40, 120], both: { foot: [0.1, 0, 0.42], fore: [0, 0, -0.1] } },
    { at: 0.25, shoulders: -0.012, gaze: [-5, 16, 6], neck: [-14, 7, 0] },
    { at: 0.5, shoulders: 0, gaze: [2, 2, 0] },
    { at: 0.75, shoulders: -0.012, gaze: [-3, -13, -5], neck: [-12, -6, 0] },
  ],
};
