/** What posing and editing add to the worker's operations and to the core's stages. */
import type { Clip } from '../motion/types.js';
import type { Settings } from '../options.js';
import type { Basis, Binding, Weights } from '../protocol.js';
import type { Joint, Rig, Vector } from '../types.js';
import type { Shape } from '../worker/core.js';
import type { Corrective, JointEdit, MirrorOptions, Pose, ReachOptions, Saved, Touch } from './types.js';

/** A rig without its mesh or weights. */
export interface Figure {
  joints: Joint[];
  /** Columns: the body's left, up and front, in the space of the joints. */
  stance: number[];
  correctives: Omit<Corrective, 'vertices' | 'shifts'>[];
}

/** What an exported file holds beside the rig. */
export interface Contents {
  clips?: readonly Clip[];
  pose?: Pose;
  /** As JSON text. */
  notes?: string;
}

/** What a rigged file says by itself. */
export interface OwnRig extends Weights, Bones {
  humanoid: boolean;
  clips: Clip[];
  warnings: string[];
  /** Marrow's record as JSON text, if it still describes the rig. */
  record?: string;
}

export interface EditOperations {
  reweight(joints: Joint[], settings: Settings, rig?: Rig): Promise<Rig>;
  editJoints(rig: Rig, edits: JointEdit[], settings: Settings): Promise<Rig>;
  touchWeights(rig: Rig, touches: Touch[]): Rig;
  setCorrectives(rig: Rig, on: boolean): Rig;
  saved(): Saved | undefined;
}

type Posed = Figure & { pose: Pose };
type Bones = Omit<Figure, 'correctives'>;

export interface PoseStages {
  reach(request: Posed & { joint: string; target: Vector } & ReachOptions): Pose;
  lookAt(request: Posed & { target: Vector }): Pose;
  limit(request: Posed): Pose;
  plantFeet(request: Posed & { from: Pose }): Pose;
  mirrorPose(request: Posed & MirrorOptions): Pose;
  completePose(request: Posed): Pose;
  completeClip(request: Figure & { clip: Clip }): Clip;
  /** `turns` holds a quaternion a joint, in place of the pose's. */
  pose(request: Binding & Pick<Rig, 'correctives'> & { pose: Pose; turns?: number[] }): Float32Array;
  bodyParts(request: Bones): Pick<Rig, 'limbs' | 'trunk'>;
  /** `sources` gives each joint's index before the edits, or -1. */
  editJoints(request: Shape & Bones & { edits: JointEdit[] }): { joints: Joint[]; sources: number[] };
  mirrorTouch(request: Shape & Bones & { touch: Touch }): { joint: string; points: Vector[] };
  touchWeights(request: Binding & { touches: Touch[] }): Weights;
  /** Undefined for splats. */
  correctives(request: Binding): Corrective[] | undefined;
  saved(request: Shape): OwnRig | undefined;
  readCorrective(request: { name: string }): Pick<Corrective, 'vertices' | 'shifts'>;
  write(
    request: Binding &
      Pick<Rig, 'correctives'> &
      Omit<Contents, 'notes'> &
      Pick<Basis, 'resumed'> & { record: string; pictures: Uint8Array[] },
  ): Uint8Array<ArrayBuffer>;
}
