/** The verbs that make clips. */

import type { Warned } from '../notices.js';
import type { ClipInput, NamedFile } from './calls.js';
import type { CallOptions, MotionName, MotionOptions, OptionsOf, RetargetOptions } from './options.js';
import type { Written } from './output.js';
import type { BoneMap, Clip, Pose } from './rig.js';

export interface Retargeted extends Warned {
  /** One a take, each with a name of its own. */
  clips: Clip[];
  /** The file's bones that drive no joint. */
  unmapped: string[];
  /** All of its bones. */
  bones: string[];
  /** How they were read: empty unless as a humanoid's. Correct it, and pass it as `clipMap`. */
  clipMap: BoneMap;
}

export interface PoseKey {
  /** Seconds. */
  time: number;
  pose: Pose;
}

/** None of these changes the rig. */
export interface MotionVerbs {
  /** The built-in motions that suit this body. The first is its own way of getting about. */
  motions(options?: CallOptions): Promise<MotionName[]>;
  /** One of them, made for this body. */
  motion(name: MotionName, options?: MotionOptions): Promise<Clip>;
  /** The model file's own clips, as they play on the current rig. */
  ownClips(options?: CallOptions): Promise<Clip[]>;
  /** One input for `retarget` for each clip file in a folder or a zip. */
  splitClips(input: ClipInput, options?: CallOptions): Promise<NamedFile[][]>;
  /** Fits a file's clips to this rig, frame for frame. */
  retarget(input: ClipInput, options?: RetargetOptions): Promise<Retargeted>;
  /** Which joint is which bone when a clip is fitted: empty unless the rig is read as a humanoid. */
  boneMap(options?: CallOptions): Promise<BoneMap>;
  /** A clip through the poses, in order of time. With `loops`, it must end on the pose that it starts with. */
  clipFromPoses(name: string, keys: readonly PoseKey[], options?: OptionsOf<'clipFromPoses'>): Promise<Clip>;
}

export interface AnimatedFile extends Retargeted, Written {
  /** Whatever the `format`. */
  glb: Uint8Array<ArrayBuffer>;
  seconds: number;
}
