/** What passes between a rigger and its worker. */
import type { ErrorCode } from './errors.js';
import type { Settings } from './options.js';
import type { Joint, Report, Rig, Stage } from './types.js';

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

/** A rig, and whether its skeleton is the file's own. */
export type Binding = Omit<Rig, 'report'> & { own: boolean };

/** What a worker can do with an opened model. It keeps no rig: each call brings its own. */
export interface Operations {
  summary(): Summary;
  rig(settings: Settings): Rig;
  skin(settings: Settings): Rig;
  reweight(joints: Joint[], settings: Settings, description?: Description): Rig;
  /** `turns` holds a quaternion a joint. */
  pose(binding: Binding, turns: number[]): Float32Array;
  export(binding: Binding): Uint8Array<ArrayBuffer>;
}

export interface BinaryUrls {
  core?: string;
  draco?: string;
}

export type Request =
  | { kind: 'start'; urls: BinaryUrls }
  | { kind: 'close'; model: number }
  | { kind: 'call'; model: number; source?: Source; operation: keyof Operations; args: unknown[] };

export type Reply =
  | { kind: 'stage'; stage: Stage }
  | { kind: 'done'; value: unknown }
  | { kind: 'failed'; code: ErrorCode; reason: string; file?: string };
