/** How bodies with legs get about. The footfalls are Hildebrand's (1989). */
import type { Physique } from '../../../core/marrow.js';
import type { Move, Recipe } from '../move.js';

// biome-ignore format: one key a line
function onTwo(runs: boolean): Move {
  const [low, high, lean] = runs ? [-0.115, -0.025, 10] : [-0.012, 0, 0];
  return {
    seconds: runs ? 0.6 : 1.25,
    gait: runs
      ? { stride: 2.83, duty: 0.3, lift: 0.24, peak: 0.45, toeOff: 35, curl: 80 }
      : { stride: 1.23, duty: 0.6, lift: 0.12, peak: 0.42, toeOff: 28, curl: 55, heelStrike: 3 },
    keys: [
      { at: runs ? 0.4 : 0.05, hips: [0, runs ? high : low, 0], pelvis: [lean, runs ? 4 : -4, 0], sway: 26 },
      { at: runs ? 0.15 : 0.3, hips: [0.05, runs ? low : high, 0], pelvis: [lean, 0, 3] },
      { at: 0, neck: [8 + lean, 0, 0], gaze: [2, 0, 0], left: { arm: -22 }, right: { arm: 22 } },
      { at: 0.3, neck: [-2 + lean, 0, 0], gaze: [0, 0, 0] },
    ],
  };
}

/** The trunk bends from side to side in a standing wave, which lengthens each step. */
// biome-ignore format: one key a line
function sprawling(runs: boolean): Move {
  const [duty, sweep] = runs ? [0.48, 0.8] : [0.66, 0.7];
  return {
    seconds: runs ? 0.6 : 1.25,
    gait: { stride: sweep / duty, duty, lift: 0.16, peak: 0.45, toeOff: 14, curl: 22, rankLag: 0.44 },
    keys: [
      { at: 0.04, pelvis: [0, -13, 0], chest: [0, 13, 0], sway: 26 },
      { at: 0.1, neck: [0, 4, 0], gaze: [0, -3, 0] },
      { at: 0.35, tail: [40, 0, 0] },
    ],
  };
}

/** Alternating tripods or fours; from ten legs, a wave along each side. */
// biome-ignore format: one key a line
function onMany(runs: boolean, pairs: number): Move {
  const [duty, sweep, height] = runs ? [0.48, 0.48, -0.05] : [0.66, 0.42, -0.01];
  return {
    seconds: runs ? 0.6 : 1.25,
    gait: { stride: sweep / duty, duty, lift: 0.16, peak: 0.45, toeOff: 14, curl: 22, rankLag: pairs > 4 ? 0.2 : 0.46 },
    keys: [
      { at: 0.05, hips: [0, height - 0.02, 0], shoulders: height - 0.02, pelvis: [0, -1.6, 0], chest: [0, -1.6, 0], left: { arm: -15 }, right: { arm: 15 } },
      { at: 0.3, hips: [0.01, height, 0], shoulders: height },
    ],
  };
}

/** Each girdle swings with its own legs and rises over the one that bears it, and the head nods. */
// biome-ignore format: one key a line
const WALK: Move = {
  seconds: 1.25,
  gait: { stride: 1.14, duty: 0.65, lift: 0.1, peak: 0.42, toeOff: 28, curl: 55, heelStrike: 3, rankLag: 0.24 },
  keys: [
    { at: 0.07, hips: [0, -0.016, 0], shoulders: 0, pelvis: [0, -4, 0], chest: [0, 0, -2.8], sway: 26, left: { arm: -22 }, right: { arm: 22 } },
    { at: 0.32, hips: [0.02, 0, 0], shoulders: -0.016, pelvis: [0, 0, 2.8], chest: [0, -4, 0] },
    { at: 0.02, neck: [7, -2, 0] },
    { at: 0.27, neck: [0, 2, 0] },
    { at: 0.1, gaze: [4.5, -2, 0] },
    { at: 0.35, gaze: [0, 1, 0] },
  ],
};

/** The back arches as the legs gather and stretches as they reach, while the body rocks over them. */
// biome-ignore format: one key a line
const GALLOP: Move = {
  seconds: 0.6, alternates: false,
  gait: { stride: 2.83, duty: 0.3, lift: 0.26, peak: 0.45, toeOff: 35, curl: 80, sideLag: 0.12, rankLag: 0.44 },
  keys: [
    { at: 0.18, hips: [0, -0.12, 0], shoulders: 0.03, neck: [0, 0, 0], tail: [0, 10, 70], sway: 8 },
    { at: 0.42, pelvis: [7, 0, 0], chest: [-7, 0, 0], hips: [0, -0.06, 0], shoulders: -0.05 },
    { at: 0.68, hips: [0, 0.01, 0], shoulders: -0.12, neck: [15, 0, 0], tail: [0, 30, 70] },
    { at: 0.92, pelvis: [-8, 0, 0], chest: [8, 0, 0], hips: [0, 0.02, 0], shoulders: 0.01 },
    { at: 0.28, gaze: [-2, 0, 0] },
    { at: 0.78, gaze: [6, 0, 0] },
  ],
};

/** Diagonal pairs, with a bounce between them. */
// biome-ignore format: one key a line
const TROT: Move = {
  seconds: 0.72,
  gait: { stride: 1.8, duty: 0.42, lift: 0.19, peak: 0.45, toeOff: 32, curl: 75, rankLag: 0.5 },
  keys: [
    { at: 0.2, hips: [0.005, -0.055, 0], shoulders: -0.055, pelvis: [0, 0, 2], chest: [0, 0, -2], tail: [0, 20, 30], sway: 16 },
    { at: 0.45, hips: [0, 0, 0], shoulders: 0, pelvis: [0, 2, 0], chest: [0, -2, 0] },
    { at: 0.27, neck: [1, 0, 0], gaze: [1, 0, 0] },
    { at: 0.02, neck: [-4, 0, 0], gaze: [-2, 0, 0] },
  ],
};

function going({ build, legPairs }: Physique, runs: boolean): Move | undefined {
  if (build === 'quadruped') return runs ? GALLOP : WALK;
  if (build === 'sprawler') return sprawling(runs);
  if (build === 'multiped') return onMany(runs, legPairs);
  return build === 'biped' ? onTwo(runs) : undefined;
}

export const walk: Recipe = (body) => going(body, false);
export const run: Recipe = (body) => going(body, true);
export const trot: Recipe = ({ build }) =>
  build === 'sprawler' ? { ...sprawling(true), seconds: 0.85 } : build === 'quadruped' ? TROT : undefined;
