import { HOME, type Recipe } from '../move.js';

/** Gathers, leaps with the forelegs first, and lands on them. */
// biome-ignore format: one key a line
export const jump: Recipe = ({ legPairs, heft }) => {
  const height = 0.75 - 0.4 * heft;
  return legPairs === 0 ? undefined : {
    seconds: 1.5,
    keys: [
      { at: 0.35, hips: [0, -0.32, -0.1], shoulders: -0.25, neck: [12, 0, 0], gaze: [-4, 0, 0], both: { footHeel: 0 } },
      { at: 0.52, ease: 'hit', hips: [0, 0, 0], shoulders: 0.14, neck: [-12, 0, 0], gaze: [-12, 0, 0], both: { footHeel: 30 } },
      { at: 0.49, loose: 0, travel: [0, 0, 0], both: { foot: HOME, fore: HOME, foreHeel: 0 } },
      { at: 0.57, loose: 1, travel: [0, 0, 0.05], both: { foot: [0, 0.02, 0], fore: [0, 0.1, 0] } },
      { at: 0.68, shoulders: height, spread: 0.7, wings: 30, both: { foot: [0, 0.12, -0.4], fore: [0, 0.45, 0.2], footHeel: 60, foreHeel: 70 } },
      { at: 0.78, ease: 'burst', hips: [0, height, 0], tail: [0, 15, 50] },
      { at: 0.88, shoulders: 0.6 * height, both: { foot: [0, 0.25, 0], fore: [0, 0.1, 0.15], foreHeel: 15 } },
      { at: 0.97, loose: 1, travel: [0, 0, 1.55], both: { foot: [0, 0.04, 0], fore: [0, 0.02, 0], footHeel: 20 } },
      { at: 1.03, ease: 'hit', hips: [0, 0.02, 0], shoulders: -0.1, neck: [4, 0, 0] },
      { at: 1.03, loose: 0, travel: [0, 0, 1.6], both: { foot: HOME, fore: HOME, foreHeel: 0 } },
      { at: 1.17, ease: 'burst', hips: [0, -0.26, 0.04], shoulders: -0.26, neck: [18, 0, 0], gaze: [10, 0, 0], both: { footHeel: 0 } },
    ],
  };
};
