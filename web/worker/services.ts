import type { NamedFile, Stage } from '../api/types/calls.js';
import type { VideoSource } from '../core/marrow.js';
import type { ClipFile } from './files/clip.js';
import type { CodecLoader } from './files/codecs.js';
import type { Loaded } from './files/load.js';
import type { Footage, Source } from './messages.js';

/** What the worker does for all its models. */
export interface Services extends CodecLoader {
  /** `share` is how much of the stage is done. */
  reach(stage: Stage, share?: number): void;
  load(source: Source): Promise<Loaded>;
  splitClips(source: Source): Promise<NamedFile[][]>;
  loadClip(source: Source): Promise<ClipFile>;
  openVideo(footage: Footage): Promise<VideoSource>;
}
