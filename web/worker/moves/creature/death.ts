import { HOME, type Key, type Move, type Pose, type Recipe } from '../move.js';

/** It cries out, its legs give, and it goes over by `roll` degrees. */
// biome-ignore format: one key a line
function collapse(roll: number, limbs: Pose): Move {
  const dead: Pose = { hips: [-roll / 300, -1, 0], shoulders: -1, pelvis: [0, 0, roll], chest: [0, 0, roll], neck: [22, -16, 0], gaze: [25, -22, 0], jaw: 14, loose: 1, limp: 1, sway: 0, ...limbs };
  const folded = roll > 90 ? 0.4 : 0;
  const keys: Key[] = [
    { at: 0.14, ease: 'burst', hips: [0, -0.1, -0.08], shoulders: 0, neck: [-25, 0, 0], gaze: [-32, 0, 0], jaw: 32, both: { ear: 40 } },
    { at: 0.55, hips: [0.04, -0.2, -0.04], shoulders: -0.32, pelvis: [0, 0, -4], chest: [0, 0, -6], neck: [22, 8, 0], gaze: [20, 10, 0], limp: 0 },
    { at: 0.8, hips: [-0.06, -0.4, 0], shoulders: -0.48, pelvis: [0, 0, 8], chest: [0, 0, 14], loose: 0, spread: 0, both: { foot: HOME, fore: HOME } },
    { at: 0.86, both: { foot: [0, 0.2, 0], fore: [0, 0.25, 0] } },
    // Folded legs let it roll over them.
    { at: 1.02, loose: 1, both: { foot: [-folded, 0.5, folded], fore: [-folded, 0.5, -folded] } },
    { at: 1.15, ease: 'hit', hips: dead.hips, shoulders: -1, pelvis: [0, 0, 1.08 * roll], chest: [0, 0, 1.08 * roll], neck: [5, 12, 0], gaze: [5, 15, 0], limp: 1 },
    { at: 1.55, ...dead },
  ];
  return { seconds: 2.1, to: dead, keys };
}

/** It thrashes, and turns over. */
// biome-ignore format: one key a line
function writhe(dead: Pose): Move {
  return {
    seconds: 2.2, to: { ...dead, jaw: 22, sway: 0 },
    keys: [
      { at: 0.2, ease: 'burst', arch: 90, rear: 50, jaw: 35, paddle: 25 },
      { at: 0.5, arch: -80, rear: 30, pelvis: [0, 0, 0], twist: 0 },
      { at: 0.8, arch: 60, rear: 35 },
      { at: 1.2, arch: -35, rear: 0, paddle: 10 },
      { at: 1.7, ...dead, paddle: 0 },
    ],
  };
}

/** A beast lies on its side, and a lizard or a spider on its back. */
export const death: Recipe = ({ build, hasWings, hasTentacles }) => {
  if (build === 'serpent') return writhe({ twist: 165, arch: 25 });
  if (build === 'legless')
    return writhe({ pelvis: [0, 0, hasWings || hasTentacles ? 20 : 88], hips: [0, -2, 0], arch: 0 });
  if (build === 'multiped')
    return collapse(175, {
      neck: [0, 0, 0],
      gaze: [0, 0, 0],
      both: { foot: [-0.4, 0, 0.15], fore: [-0.35, 0, -0.25] },
    });
  if (build === 'sprawler' && !hasWings)
    return collapse(170, { neck: [0, 0, 0], both: { foot: [-0.2, 0, 0], fore: [-0.2, 0, 0] } });
  return collapse(86, {
    // Wings that are raised above its back lie along the floor.
    ...(hasWings && build !== 'biped' && { spread: 1, wings: 88 }),
    left: { foot: [-0.15, 0.12, -0.15], fore: [-0.15, 0.18, 0.05], foreHeel: 45, footHeel: 35 },
    right: { foot: [0, 0.15, 0.15], fore: [0, 0.1, 0.25], foreHeel: 30, footHeel: 30 },
  });
};
