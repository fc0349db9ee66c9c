/** The verbs that pose a rig, correct it, and save the work. */

import type { CallOptions, MirrorOptions, OptionsOf, ReachOptions, SkinOptions } from './options.js';
import type { BoneMap, Clip, Joint, JointEdit, Part, Pose, Rig, Touch, Vector, Weights } from './rig.js';

/** What a rigged file holds. */
export interface Saved {
  rig: Rig;
  clips: Clip[];
  pose?: Pose;
  notes?: unknown;
  /** Whether Marrow wrote the file and its rig is unchanged. If not, `rig` is only its skeleton and weights. */
  resumed: boolean;
}

/** What a new rig takes from the current one. */
export interface Revision {
  /**
   * `weights` keeps everything, and changes only the names, twist bones, rest pose and place. `joints` makes new
   * weights and cuts, and applies the touches again; `body` also fits new fingers. `parts` fits a new skeleton.
   */
  keep: 'weights' | 'joints' | 'body' | 'parts';
  /** To add to the rig's own. They need new weights. */
  parts?: Part[];
  /** Points on a humanoid that steer a new fit: its chin, two wrists and two ankles, either side first. */
  markers?: Vector[];
}

/** With a `radius`, what a brush covers. Without, the part around the first point, as far as its creases. */
export interface SurfacePick {
  points: Vector[];
  radius?: number;
  /** A point among these vertices takes the next larger part. */
  selected?: Uint32Array;
  /** It takes the next smaller part instead. */
  shrink?: boolean;
}

export interface Performance {
  clips: Clip[];
  poses: Pose[];
}

/** What a person made, and Marrow cannot make again. `additions` is any change since Marrow wrote the file. */
export type Handwork = 'rig' | 'corrections' | 'clips' | 'additions';

/** What replacing a file would lose. */
export interface Authorship {
  /** Whether Marrow wrote it, and nothing has changed it since. */
  isMarrows: boolean;
  handwork: Handwork[];
  /** Whether it has a skeleton with weights. */
  hasWeights: boolean;
  /** A hash of its name and its joints' names. */
  tag: string;
  /** The `tag` of the file that its handwork was copied from. */
  sourceTag?: string;
}

/**
 * These send only joints to the worker, so they can follow a pointer. Points are in model space.
 * Each returns a new pose that is complete: its twist bones are turned, and its correctives weighted.
 */
export interface PoseVerbs {
  /** Brings a joint as near to a target as it can go, by IK. The hips move the whole body. */
  reach(pose: Pose, joint: string, target: Vector, options?: ReachOptions): Promise<Pose>;
  /** Turns the neck, the head and the eyes. */
  lookAt(pose: Pose, target: Vector, options?: CallOptions): Promise<Pose>;
  /** The nearest pose that the joints' limits allow. */
  limit(pose: Pose, options?: CallOptions): Promise<Pose>;
  /** Puts the feet where they are in `from`, which is the bind pose by default. */
  plantFeet(pose: Pose, from?: Pose, options?: CallOptions): Promise<Pose>;
  mirrorPose(pose: Pose, options?: MirrorOptions): Promise<Pose>;
  /** Only completes it. */
  completePose(pose: Pose, options?: CallOptions): Promise<Pose>;
  /** The clip with a track for each corrective. */
  completeClip(clip: Clip, options?: CallOptions): Promise<Clip>;
}

/** Each rig that these return becomes the current one. A call that fails changes nothing. */
export interface EditVerbs {
  /** The skeleton that `editJoints` would make, quickly and without changing the rig. */
  previewJoints(edits: readonly JointEdit[], options?: CallOptions): Promise<Joint[]>;
  /** Edits the skeleton, and refreshes the weights unless joints were only renamed. */
  editJoints(edits: readonly JointEdit[], options?: SkinOptions): Promise<Rig>;
  /** Pins, paints and smooths. The rig keeps the touches, and they are made again after each reweight. */
  touchWeights(touches: readonly Touch[], options?: CallOptions): Promise<Rig>;
  /** The weights that `touchWeights` would give, quickly and without changing the rig. */
  previewTouches(touches: readonly Touch[], options?: CallOptions): Promise<Weights>;
  /** Indices into `mesh()`, ascending. */
  select(pick: SurfacePick, options?: CallOptions): Promise<Uint32Array>;
  /** Rigs again with these options, and keeps what it is told to of the current rig. */
  revise(revision: Revision, options?: OptionsOf<'revise'>): Promise<Rig>;
  /** Clips and poses that were made on another rig of this model, as they move the mesh alike on the current one. */
  carry(from: Rig, performance: Partial<Performance>, options?: CallOptions): Promise<Performance>;
  /** Adds or removes the corrective shapes. They follow later edits. */
  setCorrectives(on: boolean, options?: CallOptions): Promise<Rig>;
  /** Corrects `boneMap`. It need only hold the bones that were read wrongly. */
  setBoneMap(map: BoneMap, options?: CallOptions): Promise<Rig>;
  /** Makes any rig of this model the current one, with nothing recomputed: for undo and redo. */
  setRig(rig: Rig, options?: CallOptions): Promise<void>;
  /** The file's own rig and clips, or undefined if it has no bound skeleton. Pass the rig to `setRig`. */
  saved(options?: CallOptions): Promise<Saved | undefined>;
  /** Who made the file. */
  authorship(options?: CallOptions): Promise<Authorship>;
}
