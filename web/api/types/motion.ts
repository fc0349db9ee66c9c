/** The verbs that make clips. */

import type { CallOptions, Input, MeshInput } from './calls.js';
import type { FollowOptions, Video } from './evidence.js';
import type { OutputOptions, Written } from './output.js';
import type { Clip, Pose } from './rig.js';

/** `range` is a range-of-motion test. */
export type MotionName = 'idle' | 'walk' | 'run' | 'jump' | 'wave' | 'fly' | 'swim' | 'slither' | 'range';

export interface MotionOptions extends CallOptions {
  /** Lets the body travel. By default it stays in place. */
  rootMotion?: boolean;
  /** Degrees to hold the arms further from the body, from -45 to 90. */
  armSpacing?: number;
}

export interface RetargetOptions extends MotionOptions {
  /** The one take to use. By default, all of them. */
  take?: string;
}

/** An FBX, BVH, GLB or glTF file. */
export type ClipInput = Exclude<Input, MeshInput>;

export interface Retargeted {
  /** One a take, each with a name of its own. */
  clips: Clip[];
  /** The file's bones that drive no joint. */
  unmapped: string[];
  warnings: string[];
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
  /** A seamless loop, made for this body. */
  motion(name: MotionName, options?: MotionOptions): Promise<Clip>;
  /** Fits a file's clips to this rig, frame for frame. */
  retarget(input: ClipInput, options?: RetargetOptions): Promise<Retargeted>;
  /** A clip through the poses, in order of time. With `loops`, it must end on the pose that it starts with. */
  clipFromPoses(
    name: string,
    keys: readonly PoseKey[],
    options?: CallOptions & { loops?: boolean },
  ): Promise<Clip>;
}

/** Give at least one of `motions`, `clip` and `video`. */
export interface AnimateOptions extends RetargetOptions, FollowOptions, OutputOptions {
  video?: Video;
  motions?: readonly MotionName[];
  clip?: ClipInput;
  /**
   * For a PLY, which holds one pose: how many seconds into the clip that is. By default 0. With nothing else
   * to play, the clip is the file's own, and `take` chooses among several.
   */
  time?: number;
}

export interface AnimatedFile extends Retargeted, Written {
  /** Whatever the `format`. */
  glb: Uint8Array<ArrayBuffer>;
  seconds: number;
}
