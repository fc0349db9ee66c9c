import type { Key, Recipe } from '../move.js';
import { restOf } from '../poses.js';

/** Breathes, looks about, sniffs, and flicks each ear. */
// biome-ignore format: one key a line
export const idle: Recipe = (body) => {
  const stands = body.legPairs > 0;
  const breath = (at: number, left: number, up: number): Key =>
    stands ? { at, hips: [left, up - 0.015, 0], shoulders: 1.5 * up - 0.015, pelvis: [0, 0, 40 * left] } : { at, arch: 400 * left };
  const flick = (side: string, at: number): Key[] => [0, 25, 0].map((ear, beat) => ({ at: at + 0.03 * beat, [side]: { ear } }));
  return {
    seconds: 6, loops: true,
    keys: [
      { at: 0, ...restOf(body), neck: [0, 0, 0], gaze: [0, 0, 0] },
      breath(0, 0, 0), breath(0.25, 0.02, 0.012), breath(0.5, 0, 0), breath(0.75, -0.02, 0.012),
      { at: 0.2, gaze: [-5, 22, 0], neck: [-4, 11, 0] },
      { at: 0.34, gaze: [-2, 19, 3], neck: [-3, 12, 0] },
      { at: 0.52, gaze: [9, 0, 0], neck: [8, 0, 0] },
      { at: 0.7, gaze: [-3, -18, -3], neck: [-2, -9, 0] },
      { at: 0.8, gaze: [-2, -15, 0], neck: [-2, -10, 0] },
      ...flick('left', 0.3), ...flick('right', 0.62),
    ],
  };
};
