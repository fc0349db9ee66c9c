import { HOME, type Move, type Recipe, step } from '../move.js';

// biome-ignore format: one key a line
const BITE: Move = {
  seconds: 1.25,
  keys: [
    { at: 0.32, hips: [0, -0.16, -0.16], shoulders: -0.08, neck: [-20, 0, 0], gaze: [-14, 0, 0], jaw: 12, tail: [0, 35, 0], spread: 0.5, wings: 40, both: { ear: 35, arm: -20 } },
    { at: 0.48, hips: [0, -0.1, 0.08], shoulders: 0.2, neck: [-5, 0, 0], gaze: [-24, 0, 0], jaw: 38 },
    { at: 0.62, ease: 'hit', hips: [0, -0.08, 0.3], shoulders: -0.2, neck: [42, 0, 0], gaze: [10, 0, 0], jaw: 0, spread: 0.7, wings: 15, both: { arm: 70 } },
    { at: 0.72, neck: [40, 10, 0], gaze: [12, 16, 14] },
    { at: 0.82, hips: [0, -0.1, 0.24], shoulders: -0.16, neck: [34, -8, 0], gaze: [10, -12, -10], both: { ear: 30 } },
    { at: 0.34, both: { fore: HOME, foreHeel: 0 } },
    { at: 0.39, both: { fore: [0, 0.15, 0.02] } },
    { at: 0.49, both: { fore: [0, 0.42, 0.3], foreHeel: 30 } },
    { at: 0.57, both: { fore: [0, 0.14, 0.45] } },
    { at: 0.62, both: { fore: [0, 0, 0.46], foreHeel: 0 } },
    ...step('left', [0.82, 1.02], [0, 0, 0.46], HOME, 'fore'),
    ...step('right', [0.95, 1.17], [0, 0, 0.46], HOME, 'fore'),
  ],
};

// biome-ignore format: one key a line
const PECK: Move = {
  seconds: 1.05,
  keys: [
    { at: 0.3, hips: [0, -0.04, -0.1], pelvis: [-14, 0, 0], neck: [-32, 0, 0], gaze: [4, 0, 0], jaw: 25, spread: 0.7, wings: 40, both: { arm: -25 } },
    { at: 0.44, ease: 'hit', hips: [0, -0.16, 0.2], pelvis: [30, 0, 0], neck: [68, 0, 0], gaze: [24, 0, 0], jaw: 0, tail: [0, 25, 0], wings: 10, both: { arm: 70 } },
    { at: 0.55, pelvis: [20, 0, 0], neck: [32, 0, 0], gaze: [10, 0, 0], jaw: 18 },
    { at: 0.65, ease: 'hit', hips: [0, -0.16, 0.2], pelvis: [30, 0, 0], neck: [66, 0, 0], gaze: [24, 0, 0], jaw: 0, spread: 0.6 },
  ],
};

// biome-ignore format: one key a line
const REAR: Move = {
  seconds: 1.3,
  keys: [
    { at: 0.08, both: { fore: HOME } },
    { at: 0.16, both: { fore: [0, 0.15, 0] } },
    { at: 0.45, hips: [0, -0.1, -0.12], shoulders: 0.45, pelvis: [-14, 0, 0], chest: [-18, 0, 0], gaze: [-32, 0, 0], neck: [-30, 0, 0], jaw: 30, tail: [0, 60, 0], spread: 0.8, wings: 40, both: { fore: [-0.1, 0.95, -0.1], foreHeel: -50, arm: 30 } },
    { at: 0.58, shoulders: 0.48, chest: [-20, 0, 0], both: { fore: [-0.1, 1, -0.12] } },
    { at: 0.66, both: { fore: [-0.1, 0.3, 0.16] } },
    { at: 0.7, ease: 'hit', hips: [0, 0, 0.2], shoulders: -0.3, pelvis: [5, 0, 0], chest: [7, 0, 0], gaze: [14, 0, 0], neck: [12, 0, 0], jaw: 0, both: { fore: [-0.1, 0, 0.17], foreHeel: 0, arm: 80 } },
    ...step('left', [0.88, 1.1], [-0.1, 0, 0.17], HOME, 'fore'),
    ...step('right', [1, 1.22], [-0.1, 0, 0.17], HOME, 'fore'),
  ],
};

// biome-ignore format: one key a line
const strike = (isStraight: boolean): Move => ({
  seconds: 1.4,
  keys: [
    { at: 0.45, rear: 78, hips: [0, 0, -0.15], gaze: [0, 0, 0], jaw: 10, ...(isStraight && { wave: [70, 60, 1.5] }) },
    { at: 0.62, rear: 88, hips: [0, 0, -0.2], jaw: 20 },
    { at: 0.74, ease: 'hit', rear: 16, hips: [0, 0, 0.3], jaw: 50, ...(isStraight && { wave: [12, 60, 1.5] }) },
    { at: 0.84, rear: 12, hips: [0, 0, 0.3], jaw: 0 },
    { at: 1.1, rear: 35 },
  ],
});

// biome-ignore format: one key a line
const DART: Move = {
  seconds: 1.2, cycles: { wave: 3 },
  keys: [
    { at: 0.35, hips: [0, 0.05, -0.35], arch: 60, pelvis: [-8, 0, 0], jaw: 15, paddle: 25, wave: [0, 10, 0.9], spread: 0.6, wings: 35 },
    { at: 0.48, jaw: 40, wave: [4, 45, 0.9] },
    { at: 0.56, ease: 'hit', hips: [0, 0, 0.9], arch: -15, pelvis: [6, 0, 0], jaw: 0 },
    { at: 0.68, pelvis: [4, 12, 10], hips: [0, 0, 0.95], wave: [6, 20, 0.9] },
    { at: 0.8, pelvis: [2, -10, -8], paddle: 20 },
  ],
};

/** A beast lunges and bites, a bird pecks, a spider rears, a serpent strikes and a fish darts. */
export const attack: Recipe = ({ build, isStraight }) =>
  ({
    humanoid: undefined,
    biped: PECK,
    quadruped: BITE,
    sprawler: BITE,
    multiped: REAR,
    serpent: strike(isStraight),
    legless: DART,
  })[build];
