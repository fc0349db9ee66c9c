/** The public data and verbs for motion as evidence: following a video, and discovering a rig. */

import type { CallOptions, Input } from './calls.js';
import type { OutputOptions } from './output.js';
import type { Clip, JointEdit, Rig } from './rig.js';
import type { RiggedFile, RigOptions } from './rigging.js';

/** Rows of RGBA from the top, as in an `ImageData`. */
export interface Pixels {
  width: number;
  height: number;
  data: Uint8Array | Uint8ClampedArray | Uint16Array;
}

/** Pixels, or a PNG or JPEG file. In Node a string is a file's path. */
export type VideoFrame = Pixels | Uint8Array | ArrayBuffer | Blob | string;

/** A fixed camera on a plain background. The first frame shows the whole model in its bind pose. */
export interface Video {
  /** From 2 to 3,000, all of one size. */
  frames: readonly VideoFrame[];
  /** 30 by default. */
  fps?: number;
  /** A grey picture a frame. Near may be light or dark, at any scale. */
  depth?: readonly VideoFrame[];
  /** For the clip and for messages. */
  name?: string;
}

export type FitTerm =
  | 'colour'
  | 'silhouette'
  | 'flow'
  | 'joint-tracks'
  | 'vertex-tracks'
  | 'depth'
  | 'smoothness'
  | 'limits'
  | 'feet';

export interface FollowOptions extends CallOptions {
  /** Terms to leave out of the fit. */
  without?: readonly FitTerm[];
}

/** A bone along which the fit stayed poor. */
export interface Suggestion {
  message: string;
  /** Adds a joint there. Pass it to `editJoints`, and follow the video again. */
  edit: JointEdit;
}

export interface Followed {
  /** A key a frame, with root motion. */
  clip: Clip;
  /** By frame: x and y of each of the rig's joints, as shares of the frame's width and height from its top left. */
  overlay: Float32Array[];
  /** By frame: how much the model's outline and the subject's overlap, 0 to 1. */
  overlap: Float32Array;
  /** Worst first. */
  suggestions: Suggestion[];
  warnings: string[];
}

export interface PictureOptions extends CallOptions {
  /** Of the square, in pixels: 256 to 2,048. 1,024 by default. */
  size?: number;
}

export interface Picture {
  png: Uint8Array<ArrayBuffer>;
  /** For an image-to-video generator. Between them they move every limb. */
  prompts: string[];
  warnings: string[];
}

/** Give `frames` or `videos`. With neither, the evidence is the model's own animations, such as morph targets'. */
export interface DiscoverOptions
  extends CallOptions,
    Pick<RigOptions, 'up' | 'front' | 'influences' | 'detail'> {
  /** The model in other poses, with the same vertices in the same order. */
  frames?: readonly Input[];
  /** Of `frames`. 30 by default. */
  fps?: number;
  videos?: readonly Video[];
}

export interface Discovered {
  rig: Rig;
  /** The evidence's motion on that rig: one for the frames, or one for each video or animation. */
  clips: Clip[];
}

export interface FitVerbs {
  /** The view of the model that shows most joints, for an image-to-video generator. Needs a rig. */
  picture(options?: PictureOptions): Promise<Picture>;
  /** Fits the rig's motion to a video. The rig does not change. */
  followVideo(video: Video, options?: FollowOptions): Promise<Followed>;
  /** Finds the joints that the evidence moves, and their weights. The result becomes the current rig. */
  discover(options?: DiscoverOptions): Promise<Discovered>;
}

export interface FitFileVerbs {
  /** The picture of any model, rigged or not. */
  picture(input: Input, options?: PictureOptions & Pick<RigOptions, 'up' | 'front'>): Promise<Picture>;
  /** `open`, `discover`, `export` and `dispose` in one call. */
  discover(
    input: Input,
    options?: DiscoverOptions & OutputOptions,
  ): Promise<Discovered & Pick<RiggedFile, 'bytes' | 'format'>>;
}
