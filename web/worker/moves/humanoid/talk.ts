import type { Key, Move } from '../move.js';

/** Makes a point with one hand, and weighs it with both. */
// biome-ignore format: one key a line
export const talk: Move = {
  seconds: 4.5, loops: true,
  keys: [
    { at: 0, gaze: [2, 0, 0], chest: [4, -2, 1], both: { palm: -20, fingers: 22 }, left: { hand: [0.14, -0.78, 0.36] }, right: { hand: [0.06, -0.6, 0.45] } },
    { at: 0.12, gaze: [-4, 4, 3], right: { hand: [0.1, -0.3, 0.58], palm: -45, fingers: 10 } },
    { at: 0.2, gaze: [8, 2, 2], chest: [7, 5, 0], right: { hand: [0.3, -0.48, 0.62], palm: -70, wrist: -18 } },
    { at: 0.3, gaze: [0, 0, 0], right: { hand: [0.12, -0.38, 0.55], palm: -30, wrist: 4 }, left: { hand: [0.14, -0.74, 0.4] } },
    { at: 0.38, gaze: [7, -3, -2], right: { hand: [0.18, -0.5, 0.6] } },
    { at: 0.52, gaze: [-3, -4, -6], chest: [0, -3, 0], hips: [0.02, -0.018, 0.01], both: { hand: [0.42, -0.45, 0.48], palm: -75, wrist: -20, fingers: 8 } },
    { at: 0.64, gaze: [3, 5, -4], both: { hand: [0.36, -0.52, 0.48] } },
    { at: 0.78, gaze: [-1, -5, 2], chest: [5, -7, 1], left: { hand: [0.05, -0.38, 0.58], palm: -20, wrist: 4 }, right: { hand: [0.12, -0.7, 0.4], palm: 0, wrist: 4 } },
    { at: 0.87, gaze: [7, -2, 1], left: { hand: [0.2, -0.54, 0.58] } },
    { at: 0, hips: [-0.025, -0.018, 0] },
    ...Array.from({ length: 28 }, (_, beat): Key => ({ at: beat / 28, jaw: beat % 2 ? 4 + 2 * (beat % 5) : 0 })),
  ],
};
