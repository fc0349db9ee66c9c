/** What formats and presets add to the worker's operations and to the core's stages. */
import type { GltfParts } from '../files/gltf.js';
import type { Picture } from '../files/side-files.js';
import type { Clip } from '../motion/types.js';
import type { Settings } from '../options.js';
import type { Contents } from '../pose/protocol.js';
import type { Pose } from '../pose/types.js';
import type { Binding, Skin } from '../protocol.js';
import type { Rig } from '../types.js';
import type { OutputSettings } from './options.js';
import type { Preset } from './types.js';

type Bytes = Uint8Array<ArrayBuffer>;

/** How the core's `finish` and `adapt` shape a rig. Without `names`, a rig keeps its style. */
export interface Finish extends Pick<Settings, 'rest' | 'twist' | 'upright' | 'height'> {
  names?: Settings['names'];
  root: boolean;
  /** Gives a humanoid the UE5 mannequin's bones and axes. */
  mannequin: boolean;
  /** Rescales a body whose size cannot be in metres. */
  lifeSize: boolean;
}

export interface Delivered {
  glb: Bytes;
  /** Absent when the GLB is the file. */
  converted?: Bytes;
  warnings: string[];
}

export interface EngineOperations {
  /** With `reshapes`, a rig that was not made for the destination is first adapted to it. */
  deliver(rig: Rig, contents: Contents, output: OutputSettings, reshapes: boolean): Promise<Delivered>;
  /** The model's file as it came, with these clips too. */
  addClips(rig: Rig, clips: Clip[], output: OutputSettings): Promise<Delivered>;
}

/** A rigged GLB, read back. `bytes` holds its pictures by id. */
interface Rigged extends GltfParts {
  format: 'gltf';
  bytes: Uint8Array[];
}

export interface Converted {
  bytes: Bytes;
  warnings: string[];
}

/** The two channels of one of glTF's packed images, each as a grey picture. */
export interface Unpacked {
  image: number;
  roughness: Picture;
  metalness: Picture;
}

export interface EngineStages {
  adapt(
    request: Binding & Finish & Pick<Rig, 'flaws'> & { humanoid: boolean; clips: readonly Clip[] },
  ): Omit<Skin, 'own'> & Pick<Rig, 'flaws'> & { clips: Clip[]; isStandard: boolean };
  /** Whether `adapt` would know the skeleton, in whatever style it is. */
  isStandard(request: Pick<Rig, 'joints'>): boolean;
  writeFbx(
    request: Rigged & Pick<Preset, 'up' | 'unit'> & { unpacked: Unpacked[]; dropsTips: boolean },
  ): Converted;
  /** `meta` is JSON text. */
  writeVrm(request: Rigged & { meta: string; stance: number[]; isPlaced: boolean }): Converted;
  writeSplatPly(request: Binding & { pose: Pose }): Bytes;
}
