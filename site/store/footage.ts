import type { Followed, Rig } from 'marrow-rig';

export interface DecodedVideo {
  name: string;
  fps: number;
  frames: ImageData[];
}

/** A video, and how a rig followed it. It is not part of the work, so it is not stored. */
export interface Footage extends Followed {
  video: DecodedVideo;
  rig: Rig;
}
