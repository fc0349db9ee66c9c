import type { ClipFile } from '../files/clip.js';
import type { Binding, Source } from '../protocol.js';
import type { Joint } from '../types.js';
import type { MotionSettings } from './options.js';
import type { Clip, MotionName, PoseKey, Retargeted } from './types.js';

export interface MotionStages {
  motions(request: Binding): MotionName[];
  motion(request: Binding & MotionSettings & { name: MotionName }): Clip;
  retarget(request: Binding & MotionSettings & { file: ClipFile }): Omit<Retargeted, 'warnings'>;
  clipFromPoses(request: {
    joints: Joint[];
    name: string;
    keys: PoseKey[];
    loops: boolean;
    defaults: Record<string, number>;
  }): Clip;
  addClips(request: { clips: Clip[]; pictures: Uint8Array[] }): Uint8Array<ArrayBuffer>;
}

export interface MotionOperations {
  retarget(binding: Binding, source: Source, settings: MotionSettings): Promise<Retargeted>;
}
