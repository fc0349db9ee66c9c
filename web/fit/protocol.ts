/** What motion as evidence adds to the worker's operations and to the core's stages. */
import type { ErrorCode } from '../errors.js';
import type { Readable } from '../files/load.js';
import type { Clip } from '../motion/types.js';
import type { Settings } from '../options.js';
import type { Binding, Source, Weights } from '../protocol.js';
import type { Rig, Vector } from '../types.js';
import type { Fit, Verdict } from '../worker/core.js';
import type { Discovered, FitTerm, Followed, Picture, Pixels } from './types.js';

/** A video as plain data. Files are decoded one at a time, as the fit reaches them. */
export interface Footage {
  name: string;
  fps: number;
  frames: (Pixels | Source)[];
  /** Empty without. */
  depth: (Pixels | Source)[];
}

export interface Evidence {
  frames: Source[];
  fps: number;
  videos: Footage[];
}

export interface FitOperations {
  picture(rig: Rig, size: number): Promise<Picture>;
  followVideo(rig: Rig, video: Footage, without: FitTerm[]): Promise<Followed>;
  discover(evidence: Evidence, settings: Settings): Promise<Discovered>;
}

/** A video that the core reads. Nothing may be thrown through WASM, so a failure is returned. */
export interface Reel {
  name: string;
  fps: number;
  count: number;
  hasDepth: boolean;
  read(frame: number, isDepth: boolean): Pixels | { code: ErrorCode; message: string };
}

interface Watched {
  onShare(share: number): void;
}

/** A place on the bone from `parent` to `child`, which are indices of joints. */
export interface PoorBone {
  parent: number;
  child: number;
  position: Vector;
}

export interface FitStages {
  /** The ids of the pictures that colour the model. */
  paints(request: object): number[];
  picture(request: Binding & { size: number; textures: (Pixels | undefined)[] }): Pixels;
  followVideo(
    request: Binding & Watched & { video: Reel; without: FitTerm[] },
  ): Omit<Followed, 'suggestions'> & { poorBones: PoorBone[] };
  /** The few thousand vertices that discovery watches. */
  sentinels(request: Pick<Fit, 'stance'>): Uint32Array;
  /** Where another file of the same mesh has them. */
  readFrame(request: Readable & { sentinels: Uint32Array }): Float32Array;
  discover(
    request: Fit &
      Watched &
      Pick<Settings, 'influences' | 'detail'> & {
        /** From `readFrame`. */
        frames: Float32Array[];
        fps: number;
        videos: Reel[];
      },
  ): Pick<Fit, 'joints' | 'plan' | 'confidence' | 'warnings'> & Weights & Verdict & { clips: Clip[] };
}
