/** The public data and verbs for motion as evidence: following a video, and discovering a rig. */

import type { Notice, Warned } from '../notices.js';
import type { Input, Video } from './calls.js';
import type { DiscoverOptions, FileOptionsOf, FollowOptions, PictureOptions } from './options.js';
import type { Clip, JointEdit, Rig } from './rig.js';
import type { RiggedFile } from './rigging.js';

/** A bone along which the fit stayed poor. */
export interface Suggestion {
  notice: Notice;
  /** Its sentence. */
  message: string;
  /** Adds a joint there. Pass it to `editJoints`, and follow the video again. */
  edit: JointEdit;
}

export interface Followed extends Warned {
  /** A key a frame, with root motion. */
  clip: Clip;
  /** By frame: x and y of each of the rig's joints, as shares of the frame's width and height from its top left. */
  overlay: Float32Array[];
  /** By frame: how much the model's outline and the subject's overlap, 0 to 1. */
  overlap: Float32Array;
  /** Worst first. */
  suggestions: Suggestion[];
}

export interface Picture extends Warned {
  png: Uint8Array<ArrayBuffer>;
  /** For an image-to-video generator. Between them they move every limb. */
  prompts: string[];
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
  picture(input: Input, options?: FileOptionsOf<'picture'>): Promise<Picture>;
  /** `open`, `discover`, `export` and `dispose` in one call. */
  discover(
    input: Input,
    options?: FileOptionsOf<'discover'>,
  ): Promise<Discovered & Pick<RiggedFile, 'bytes' | 'format'>>;
}
