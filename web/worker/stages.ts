/** The requests and results of the core's stages. */

import type { Binding, Figure, Shape, Skin } from '../api/binding.js';
import type { MotionSettings, Settings } from '../api/settings.js';
import type { Pixels } from '../api/types/calls.js';
import type { Followed } from '../api/types/evidence.js';
import type { PoseKey, Retargeted } from '../api/types/motion.js';
import type { FitTerm, MirrorOptions, MotionName, ReachOptions } from '../api/types/options.js';
import type { Preset } from '../api/types/output.js';
import type {
  Basis,
  Clip,
  Corrective,
  Joint,
  JointEdit,
  Pose,
  Rig,
  Touch,
  Twist,
  Vector,
  Weights,
} from '../api/types/rig.js';
import type { ClipFile } from './files/clip.js';
import type { GltfParts } from './files/gltf.js';
import type { Readable } from './files/load.js';
import type { Reel } from './files/reel.js';
import type { Picture } from './files/side-files.js';
import type { Contents, Summary } from './messages.js';
import type { Tensors } from './networks/runtime.js';

export interface Hints {
  humanoid?: boolean;
  up?: Vector;
  front?: Vector;
  fingers?: number;
}

export interface Fit extends Required<Omit<Hints, 'fingers'>> {
  joints: Joint[];
  /** How many come before the face's. */
  bodyJoints: number;
  /** Columns: the body's left, up and front. */
  stance: number[];
  isStandard: boolean;
  plan: string;
  confidence: number;
  warnings: string[];
}

/** One sample of the token method. */
export interface Generated extends Pick<Fit, 'joints' | 'plan'> {
  /** One for each joint but the face's. */
  skinTokens: Uint16Array;
}

export interface Verdict extends Pick<Rig, 'flaws'> {
  /** 0 to 1. */
  quality: number;
}

export type GivenSkeleton = Required<Pick<Skin, 'joints' | 'armature'>>;

/** A stage that is given answers uses its networks. */
type Learned = { answers?: Tensors[] };

type Alternatives = Pick<Rig, 'alternatives'>;

type Skeleton = Pick<Fit, 'joints' | 'warnings'>;

export interface Stages extends PoseStages, EngineStages, MotionStages, FitStages {
  open(request: Readable): Omit<Summary, 'name'> & { warnings: string[] };
  solid(request: Shape): undefined;
  fit(request: Shape & Learned & Hints & { needsJoints: boolean }): Fit;
  generate(request: Learned & Fit & Pick<Settings, 'seed' | 'detail'>): Generated[];
  ownSkeleton(request: object): Skeleton;
  adopt(request: { joints: Joint[] }): Skeleton;
  bind(request: Shape & Learned & Pick<Rig, 'joints' | 'influences'> & Partial<Generated>): Weights & Verdict;
  finish(
    request: Finish & Fit & Weights & Verdict & Alternatives,
  ): Omit<Skin, 'own'> & Partial<Verdict & Alternatives>;
  readSkeleton(request: Readable): GivenSkeleton;
  graft(request: Shape & Fit & Weights & { given: GivenSkeleton }): GivenSkeleton & { byName: boolean };
  /** Undefined for a model without scenery. */
  holdScenery(request: Skin & Pick<Fit, 'stance'>): (Partial<Skin> & { warning: string }) | undefined;
  twists(request: { joints: Joint[] }): Twist[];
}

export type StageName = keyof Stages;

export type LearnedStage = 'fit' | 'generate' | 'bind';

export type RequestOf<Name extends keyof Stages> = Parameters<Stages[Name]>[0];

export type ResultOf<Name extends keyof Stages> = ReturnType<Stages[Name]>;

/** What a rigged file says by itself. */
export interface OwnRig extends Weights, Bones {
  humanoid: boolean;
  clips: Clip[];
  warnings: string[];
  /** Marrow's record as JSON text, if it still describes the rig. */
  record?: string;
}

type Posed = Figure & { pose: Pose };

type Bones = Omit<Figure, 'correctives'>;

export interface PoseStages {
  reach(request: Posed & { joint: string; target: Vector } & ReachOptions): Pose;
  lookAt(request: Posed & { target: Vector }): Pose;
  limit(request: Posed): Pose;
  plantFeet(request: Posed & { from: Pose }): Pose;
  mirrorPose(request: Posed & MirrorOptions): Pose;
  completePose(request: Posed): Pose;
  completeClip(request: Figure & { clip: Clip }): Clip;
  /** `turns` holds a quaternion a joint, in place of the pose's. */
  pose(request: Binding & Pick<Rig, 'correctives'> & { pose: Pose; turns?: number[] }): Float32Array;
  bodyParts(request: Bones): Pick<Rig, 'limbs' | 'trunk'>;
  /** `sources` gives each joint's index before the edits, or -1. */
  editJoints(request: Shape & Bones & { edits: JointEdit[] }): { joints: Joint[]; sources: number[] };
  mirrorTouch(request: Shape & Bones & { touch: Touch }): { joint: string; points: Vector[] };
  touchWeights(request: Binding & { touches: Touch[] }): Weights;
  /** Undefined for splats. */
  correctives(request: Binding): Corrective[] | undefined;
  saved(request: Shape): OwnRig | undefined;
  readCorrective(request: { name: string }): Pick<Corrective, 'vertices' | 'shifts'>;
  write(
    request: Binding &
      Pick<Rig, 'correctives'> &
      Omit<Contents, 'notes'> &
      Pick<Basis, 'resumed'> & { record: string; pictures: Uint8Array[] },
  ): Uint8Array<ArrayBuffer>;
}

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
