/** The parts of a rig that the core's stages take. */
import type { Binding } from '../protocol.js';
import type { Rig } from '../types.js';
import type { Shape } from '../worker/core.js';
import type { Figure } from './protocol.js';

export function shapeOf({ basis: { own, wasOwn }, positions }: Rig): Shape {
  return { own, wasOwn, positions };
}

export function bindingOf(rig: Rig): Binding {
  const { joints, influences, skinIndices, skinWeights } = rig;
  const { move, armature, stance } = rig.basis;
  return { ...shapeOf(rig), joints, influences, skinIndices, skinWeights, move, armature, stance };
}

export function figureOf({ joints, basis: { stance }, correctives }: Rig): Figure {
  return { joints, stance, correctives: correctives.map(({ name, joint, turn }) => ({ name, joint, turn })) };
}
