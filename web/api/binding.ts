/** The parts of a rig that the core's stages take. */
import type { Basis, Corrective, Joint, Rig, Weights } from './types/rig.js';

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

/** A skeleton and its weights on the mesh. */
export type Skin = Weights &
  Pick<Rig, 'joints' | 'positions'> &
  Pick<Basis, 'own' | 'wasOwn' | 'move' | 'armature'>;

/** All that it takes to pose and export a rig, in any worker. */
export type Binding = Skin & Pick<Basis, 'stance'>;

/** Which form of the mesh a stage works on. */
export type Shape = Pick<Skin, 'own' | 'wasOwn' | 'positions'>;

/** A rig without its mesh or weights. */
export interface Figure {
  joints: Joint[];
  /** Columns: the body's left, up and front, in the space of the joints. */
  stance: number[];
  correctives: Omit<Corrective, 'vertices' | 'shifts'>[];
}
