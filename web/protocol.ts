/** What passes between a rigger and its worker. */
import type { ErrorCode } from './errors.js';
import type { Settings } from './options.js';
import type { AssetUrls, Joint, Report, Rig, RiggerOptions, Stage } from './types.js';

export interface SourceFile {
  path: string;
  data: Uint8Array | Blob;
}

/** A model as plain data, from which a new worker can open it again. */
export type Source =
  | { kind: 'files'; files: SourceFile[] }
  | { kind: 'path'; path: string }
  | { kind: 'arrays'; positions: Float32Array; indices: Uint32Array };

export interface Summary {
  name: string;
  vertexCount: number;
  triangleCount: number;
  hasSkeleton: boolean;
}

export type Description = Pick<Report, 'body' | 'plan' | 'up' | 'front' | 'confidence'>;

export type Weights = Pick<Rig, 'influences' | 'skinIndices' | 'skinWeights'>;

/** How the mesh got to a rig's `positions`. Writing needs it for normals, tangents and morph targets. */
export interface Move extends Weights {
  pose: Float64Array;
  placement: number[];
}

/** All that it takes to pose and export a rig, in any worker. */
export interface Binding extends Weights, Pick<Rig, 'joints' | 'positions'> {
  /** Whether the skeleton is the file's own. */
  own: boolean;
  move?: Move;
  /** The turn and scale of a node above the skeleton, by columns. */
  armature?: number[];
}

export interface Outcome extends Omit<Rig, keyof Binding> {
  binding: Binding;
  description: Description;
}

/** What a worker can do with an opened model. It keeps no rig: each call brings its own. */
export interface Operations {
  summary(): Summary;
  rig(settings: Settings, skeleton?: Source): Promise<Outcome>;
  skin(settings: Settings, skeleton?: Source): Promise<Outcome>;
  reweight(
    joints: Joint[],
    settings: Settings,
    description?: Description,
    positions?: Float32Array,
  ): Promise<Outcome>;
  /** `turns` holds a quaternion a joint. */
  pose(binding: Binding, turns: number[]): Float32Array;
  export(binding: Binding): Uint8Array<ArrayBuffer>;
}

export type ResultOf<Name extends keyof Operations> = Awaited<ReturnType<Operations[Name]>>;

export interface WorkerSetup extends Pick<RiggerOptions, 'backend'> {
  urls: { [Name in keyof AssetUrls]: string };
}

export type Request =
  | ({ kind: 'start' } & WorkerSetup)
  | { kind: 'close'; model: number }
  | { kind: 'call'; model: number; source?: Source; operation: keyof Operations; args: unknown[] };

export type Reply =
  | { kind: 'stage'; stage: Stage }
  | { kind: 'done'; value: unknown }
  | { kind: 'failed'; code: ErrorCode; reason: string; file?: string };
