/** The poses on which moves meet. */
import type { Physique } from '../../core/marrow.js';
import type { Pose, Side } from './move.js';

/** With the weight on the right leg. */
export const STANDING: Pose = {
  hips: [-0.025, -0.018, 0],
  pelvis: [0, -5, -2.5],
  chest: [3, -3, 1.8],
  gaze: [1, 0, 0],
  sway: 20,
  both: { palm: 12, wrist: 4, fingers: 24, elbow: 0 },
  left: { hand: [0.14, -0.955, 0.14] },
  right: { hand: [0.15, -0.96, 0.08] },
};

export const FIST: Side = { fingers: 88, wrist: 0 };
export const GUARD: Side = { ...FIST, hand: [-0.08, 0.02, 0.48], elbow: -22, palm: 25 };

export const FALLING: Pose = {
  hips: [0, 0.06, 0],
  pelvis: [4, 0, 0],
  chest: [8, 0, 0],
  gaze: [16, 0, 0],
  loose: 1,
  both: { fingers: 10, palm: 20, elbow: 10, footHeel: 35 },
  left: { hand: [0.8, -0.05, 0.3], foot: [0.02, 0.3, 0.05] },
  right: { hand: [0.82, -0.22, 0.1], foot: [0.04, 0.1, -0.14] },
};

export const DEAD: Pose = {
  hips: [0, -1, -0.7],
  pelvis: [-88, -6, 0],
  chest: [-90, 4, 0],
  gaze: [-75, 30, 0],
  sway: 0,
  both: { fingers: 20, palm: -50, wields: 1 },
  left: { hand: [0.75, 0.35, -0.45], foot: [0.06, 0, 0.2], footHeel: -65, footToes: 20 },
  right: { hand: [0.5, -0.72, -0.45], foot: [0.1, 0, 0.34], footHeel: -55, footToes: 22 },
};

/** On the wing, with the legs trailing. */
export function flying({ build, wing }: Physique): Pose {
  const height = 0.3 + 0.7 * wing;
  const aloft: Pose = {
    hips: [0, height, 0],
    shoulders: height,
    loose: 1,
    spread: 1,
    wings: 8,
    flap: 36,
    sway: 0,
  };
  if (build !== 'humanoid')
    return { ...aloft, both: { foot: [0, 0.4, -0.55], fore: [0, 0.45, -0.3], footHeel: 50, foreHeel: 60 } };
  const limbs: Side = { hand: [0.4, -0.85, -0.1], foot: [-0.03, 0.1, -0.2], footHeel: 40 };
  return { ...aloft, pelvis: [25, 0, 0], chest: [22, 0, 0], gaze: [2, 0, 0], both: limbs };
}

/** The first pose of `idle`. No snake rests as straight as it is modelled. */
export function restOf({ build, isStraight }: Physique): Pose {
  if (build === 'humanoid') return STANDING;
  if (build === 'serpent') return isStraight ? { wave: [55, 55, 1.5], straighten: 1, sway: 8 } : { sway: 8 };
  return build === 'legless' ? { sway: 25 } : { hips: [0, -0.015, 0], shoulders: -0.015, sway: 32 };
}

/** Where the feet stand when idle. It is added to every move's. */
export function stanceOf({ build, heft }: Physique): Pose {
  const wide = 0.04 + 0.05 * heft;
  if (build !== 'humanoid') return {};
  return {
    left: { foot: [wide + 0.01, 0, 0.1], footToes: 12 },
    right: { foot: [wide, 0, -0.05], footToes: 9 },
  };
}
