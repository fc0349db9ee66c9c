/** What passes between a rigger and its worker. */

import type { EngineOperations } from './engines/protocol.js';
import type { ErrorCode } from './errors.js';
import type { FitOperations } from './fit/protocol.js';
import type { MotionOperations } from './motion/protocol.js';
import type { Settings } from './options.js';
import type { Basis, Weights } from './pose/basis.js';
import type { EditOperations } from './pose/protocol.js';
import type { AssetUrls, Character, Report, Rig, RiggerOptions, Stage } from './types.js';
import type { RequestOf, StageName } from './worker/core.js';

export interface SourceFile {
  path: string;
  data: Uint8Array | Blob;
}

/** A model as plain data, from which a new worker can open it again. */
export type Source =
  | { kind: 'files'; files: SourceFile[] }
  | { kind: 'path'; path: string }
  | { kind: 'arrays'; positions: Float32Array; indices: Uint32Array };

export type Summary = Pick<
  Character,
  'name' | 'vertexCount' | 'triangleCount' | 'hasSkeleton' | 'hasSavedWork' | 'shapes'
>;

export type Description = Pick<Report, 'body' | 'plan' | 'up' | 'front'> &
  Pick<Basis, 'stance' | 'confidence'>;

export type { Basis, Weights };

/** A skeleton and its weights on the mesh. */
export type Skin = Weights &
  Pick<Rig, 'joints' | 'positions'> &
  Pick<Basis, 'own' | 'wasOwn' | 'move' | 'armature'>;

/** All that it takes to pose and export a rig, in any worker. */
export type Binding = Skin & Pick<Basis, 'stance'>;

/** A rig as the skin stage leaves it. */
export interface Outcome
  extends Omit<Rig, keyof Skin | 'limbs' | 'trunk' | 'touches' | 'correctives' | 'basis'> {
  binding: Skin;
  description: Description;
}

/** What a worker can do with an opened model. It keeps no rig: each call brings its own. */
export interface Operations extends EditOperations, EngineOperations, MotionOperations, FitOperations {
  summary(): Summary;
  stage(name: StageName, request: RequestOf<StageName>): unknown;
  rig(settings: Settings, skeleton?: Source): Promise<Rig>;
  skin(settings: Settings, skeleton?: Source): Promise<Rig>;
}

export type ResultOf<Name extends keyof Operations> = Awaited<ReturnType<Operations[Name]>>;

export interface WorkerSetup extends Pick<RiggerOptions, 'backend' | 'threads'> {
  urls: { [Name in keyof AssetUrls]: string };
}

export type Request =
  | ({ kind: 'start' } & WorkerSetup)
  | { kind: 'close'; model: number }
  | { kind: 'call'; model: number; source?: Source; operation: keyof Operations; args: unknown[] };

export type Reply =
  | { kind: 'opening'; file: string }
  | { kind: 'stage'; stage: Stage; share?: number }
  | { kind: 'done'; value: unknown }
  | { kind: 'failed'; code: ErrorCode; reason: string; file?: string };
