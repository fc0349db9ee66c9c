/** The public data and verbs for posing a rig, correcting it, and keeping the work. */
import type { OutputOptions } from '../engines/types.js';
import type { Clip } from '../motion/types.js';
import type { CallOptions, Joint, Quaternion, Rig, SkinOptions, Vector } from '../types.js';

/** `{ rotations: {} }` is the bind pose. Names that the rig lacks are passed over. */
export interface Pose {
  /** Each turns the joint of that name about its own bind axes. */
  rotations: Record<string, Quaternion>;
  /** Of the whole skeleton, in model space. */
  offset?: Vector;
  /** Weights of morph targets: the model's own `shapes`, and the rig's `correctives`. */
  shapes?: Record<string, number>;
}

/** Joints are given by their index in `Rig.joints`. */
export interface Limb {
  kind: 'leg' | 'arm' | 'wing' | 'fin' | 'tentacle' | 'tail' | 'ear' | 'finger' | 'toe' | 'other';
  side: 'left' | 'right' | 'centre';
  /** The index of the same limb on the other side, or -1. */
  twin: number;
  /** Outward, with any tip. */
  joints: number[];
  /** The knee or the elbow, which a pole turns. -1 for none. */
  middle: number;
  /** The joint to drag: a leg's foot, an arm's hand, or else the last. */
  end: number;
}

/** Joints by index, or -1. Each list runs away from the hips. */
export interface Trunk {
  hips: number;
  spine: number[];
  /** Behind the hips, as far as the last legs. */
  rear: number[];
  neck: number[];
  head: number;
  jaw: number;
}

/** One of the model's own blend shapes. */
export interface BlendShape {
  /** From the file's `targetNames`, or else `shape0` and so on. It stands for that target on every mesh. */
  name: string;
  /** The file's default. */
  weight: number;
}

/** A morph target that gives a bent joint back its volume. */
export interface Corrective {
  /** Of the target in an exported file. It starts with `marrow_corrective_`. */
  name: string;
  joint: string;
  /** The joint's turn at which the shape has full weight. */
  turn: Quaternion;
  /** Ascending, in the caller's vertex order. */
  vertices: Uint32Array;
  /** Three numbers for each of `vertices`, added before skinning. */
  shifts: Float32Array;
}

interface Mirrored {
  /** Does the same on the other side of the body. */
  mirror?: boolean;
}

interface Placed extends Mirrored {
  /** Model space, bind pose. */
  position: Vector;
  /** `true` takes the middle of the limb's cross-section. A direction of view only slides along that line. */
  centre?: boolean | Vector;
}

export type JointEdit =
  | ({ kind: 'move'; joint: string /** Takes its descendants along. */; children?: boolean } & Placed)
  | ({
      kind: 'add';
      parent: string;
      /** A mirrored pair gets `_L` and `_R` after it, unless it names a side. */
      name?: string;
      /** Inserts the joint between `parent` and this child. */
      child?: string;
      /** Only marks where its parent's bone ends. */
      tip?: boolean;
    } & Placed)
  | ({
      kind: 'delete';
      joint: string /** Otherwise its parent adopts them. */;
      children?: boolean;
    } & Mirrored)
  | { kind: 'rename'; joint: string; name: string }
  | ({ kind: 'reparent'; joint: string; parent: string } & Mirrored);

interface Stroke extends Mirrored {
  /** The brush's path on the surface: model space, bind pose. */
  points: Vector[];
  radius: number;
  /** Reaches all that is within the radius, such as skin under cloth, and not only the connected surface. */
  through?: boolean;
}

/** A correction of weights by hand. */
export type Touch =
  | ({
      /** Puts the connected part under `point` wholly on one joint. */
      kind: 'pin';
      joint: string;
      point: Vector;
      /** Only as far as this from the point. */
      radius?: number;
    } & Mirrored)
  | ({
      kind: 'paint';
      joint: string /** -1 to 1. Below zero it takes weight off. */;
      strength: number;
    } & Stroke)
  | ({ kind: 'smooth' /** 0 to 1. */; strength: number } & Stroke);

export interface ReachOptions extends CallOptions {
  /** A point for the knee or the elbow to face. */
  pole?: Vector;
  /** Whether the feet stay put while the hips or the trunk move. True by default. */
  plantFeet?: boolean;
  /** Whether joints keep within their limits. True by default. */
  limits?: boolean;
}

export interface MirrorOptions extends CallOptions {
  /** Copies this side to the other, in place of flipping the whole pose. */
  from?: 'left' | 'right';
}

/** `for` and a VRM reshape a copy of the rig, with its edits, clips and pose. The current rig stays. */
export interface ExportOptions extends CallOptions, OutputOptions {
  /** The file gets exactly these clips. Without it, the source's stay as long as its skeleton does. */
  clips?: readonly Clip[];
  /** Stands the skeleton in this pose. The bind pose is kept too. */
  pose?: Pose;
  /** Any JSON value, which `saved` gives back. */
  notes?: unknown;
  /** Hears of what the format cannot hold, and of what was guessed. */
  onWarning?: (warning: string) => void;
}

/** What a rigged file holds. */
export interface Saved {
  rig: Rig;
  clips: Clip[];
  pose?: Pose;
  notes?: unknown;
  /** Whether Marrow wrote the file and its rig is unchanged. If not, `rig` is only its skeleton and weights. */
  resumed: boolean;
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
  /** Adds or removes the corrective shapes. They follow later edits. */
  setCorrectives(on: boolean, options?: CallOptions): Promise<Rig>;
  /** Makes any rig of this model the current one, with nothing recomputed: for undo and redo. */
  setRig(rig: Rig, options?: CallOptions): Promise<void>;
  /** The file's own rig and clips, or undefined if it has no bound skeleton. Pass the rig to `setRig`. */
  saved(options?: CallOptions): Promise<Saved | undefined>;
}
