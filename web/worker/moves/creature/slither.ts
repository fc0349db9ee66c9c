import type { Recipe } from '../move.js';

/** Hirose's serpenoid curve (1993). The body advances one wavelength a cycle, so each part follows the same track. */
// biome-ignore format: one key a line
export const slither: Recipe = ({ legPairs, backBones, length }) => {
  if (legPairs > 0 || backBones < 3) return undefined;
  const waves = Math.min(Math.max(backBones / 6, 0.8), 2.2);
  // The mean cosine of a heading that swings by 48 degrees.
  const advance = 0.832;
  return {
    seconds: 1.8, loops: true, cycles: { wave: 1 },
    keys: [
      { at: 0, wave: [48, 48, waves], straighten: 1, sway: 0, travel: [0, 0, 0] },
      { at: 1, ease: 'even', travel: [0, 0, (advance * length) / waves] },
    ],
  };
};
