import type { Recipe } from '../move.js';

/** Flinches away from a blow, and shakes it off. */
// biome-ignore format: one key a line
export const hit: Recipe = ({ legPairs }) => ({
  seconds: 0.75,
  keys: [
    { at: 0.11, hips: [-0.08, legPairs > 0 ? -0.16 : 0, -0.2], shoulders: -0.1, pelvis: [-6, -6, 8], chest: [-4, -14, 10], neck: [-22, -20, 0], gaze: [-24, -28, 12], jaw: 25, arch: -75, rear: 20, tail: [-25, 15, 0], spread: 0.45, wings: 35, both: { ear: 45, arm: 35 } },
    { at: 0.22, hips: [-0.08, legPairs > 0 ? -0.2 : 0, -0.22], shoulders: -0.18, jaw: 20, arch: -55 },
    { at: 0.45, neck: [12, 6, 0], gaze: [10, 10, -6], jaw: 0, arch: 20, rear: 0 },
  ],
});
