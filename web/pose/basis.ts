/** The opaque part of a rig. The public types reach it, so it must import nothing of the worker's. */
import type { PresetName } from '../engines/types.js';
import type { Rig } from '../types.js';

export type Weights = Pick<Rig, 'influences' | 'skinIndices' | 'skinWeights'>;

/** How the mesh got to a rig's `positions`. Writing needs it for normals, tangents and morph targets. */
export interface Move extends Weights {
  pose: Float64Array;
  placement: number[];
  /** An earlier move, in a rig that is adapted for one export. */
  before?: Move;
}

/** How a rig relates to its model. */
export interface Basis {
  /** Whether the skeleton is the file's own. */
  own: boolean;
  /** Whether it is an edit of the file's own, and so in that skeleton's bind pose. */
  wasOwn?: boolean;
  /** Whether it goes on from work that Marrow saved in the file. */
  resumed?: boolean;
  /** Whether the file's own skeleton is the standard one in some style, as in an FBX that Marrow wrote. */
  isStandard?: boolean;
  /** The preset that it was made for. */
  for?: PresetName;
  move?: Move;
  /** The turn and scale of a node above the skeleton, by columns. */
  armature?: number[];
  /** Columns: the body's left, up and front, in the space of the joints. */
  stance: number[];
  /** In the skeleton alone, before the skin's verdict. */
  confidence: number;
}
