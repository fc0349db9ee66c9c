import type { Recipe } from '../move.js';

/** A wave that grows towards the tail, as in most fish (Lighthill 1960). */
// biome-ignore format: one key a line
export const swim: Recipe = ({ build, legPairs, backBones, hasTail, hasTentacles, length }) => {
  const isSupple = backBones >= 3;
  if (!(legPairs > 0 ? build === 'sprawler' && isSupple && hasTail : isSupple || hasTentacles)) return undefined;
  return {
    seconds: 1.3, loops: true, cycles: { wave: 1 },
    keys: [
      { at: 0, wave: [6, 41, 0.95], straighten: 1, paddle: 22, sway: 0, loose: 1, limp: 1, hips: [0, 0, 0], shoulders: 0, travel: [0, 0, 0] },
      { at: 0, both: { foot: [-0.25, 0.15, -0.55], fore: [-0.25, 0.15, -0.55], footHeel: 35, foreHeel: 35 } },
      { at: 1, ease: 'even', travel: [0, 0, 0.6 * length] },
    ],
  };
};
