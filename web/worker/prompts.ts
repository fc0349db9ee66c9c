import type { Limb, Rig } from '../api/types/rig.js';

// What the fit assumes of a video.
const RULES =
  'The camera does not move or zoom. The whole body stays in view, on the same plain background, with no shadow.';

const EXERCISES: Partial<Record<Limb['kind'], string>> = {
  leg: 'It walks slowly on the spot, lifting each leg high and bending every knee.',
  arm: 'It raises one arm and then the other, bending each elbow and wrist.',
  wing: 'It slowly folds its wings, spreads them, and flaps them up and down.',
  fin: 'It swims on the spot, sweeping each fin.',
  tentacle: 'It curls and uncurls each tentacle in turn.',
  tail: 'It sweeps its tail slowly from side to side, and then up and down.',
  ear: 'It twitches its ears forward and back.',
  other: 'It slowly bends and stretches each limb in turn.',
};
const TRUNK = 'It slowly bends its body forward and to each side, then nods and turns its head.';

export function suggestPrompts({ limbs }: Rig): string[] {
  const exercises = new Set(limbs.map(({ kind }) => EXERCISES[kind]).filter(Boolean));
  return [...exercises, TRUNK].map((exercise) => `${exercise} ${RULES}`);
}
