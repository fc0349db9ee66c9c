/** The typed face of wasm/bindings. */
import createModule, { type MainModule } from '../core/marrow.js';
import type { EngineStages, Finish } from '../engines/protocol.js';
import { type ErrorCode, RigError } from '../errors.js';
import type { Readable } from '../files/load.js';
import type { FitStages } from '../fit/protocol.js';
import type { MotionStages } from '../motion/protocol.js';
import type { Question } from '../networks/networks.js';
import type { Tensors } from '../networks/runtime.js';
import type { Settings } from '../options.js';
import type { PoseStages } from '../pose/protocol.js';
import type { Skin, Summary, Weights } from '../protocol.js';
import type { Joint, Rig, Twist, Vector } from '../types.js';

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

/** Which form of the mesh a stage works on. */
export type Shape = Pick<Skin, 'own' | 'wasOwn' | 'positions'>;
/** A stage that is given answers uses its networks. */
type Learned = { answers?: Tensors[] };
type Alternatives = Pick<Rig, 'alternatives'>;
type Skeleton = Pick<Fit, 'joints' | 'warnings'>;

interface Stages extends PoseStages, EngineStages, MotionStages, FitStages {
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
type Attempt<Name extends keyof Stages> = { value: ResultOf<Name> } | { question: Question };

export type Core = MainModule;

export function startCore(wasmBinary: ArrayBuffer | Uint8Array): Promise<Core> {
  // Every failure is also thrown, so nothing needs printing.
  return createModule({ wasmBinary, printErr() {} });
}

/** One model inside the core. */
export class Subject {
  readonly #handle: InstanceType<Core['Subject']>;

  constructor(core: Core) {
    this.#handle = new core.Subject();
  }

  /** Runs a stage until it ends, or has a question beyond its `answers`. */
  attempt<Name extends keyof Stages>(stage: Name, request: RequestOf<Name>): Attempt<Name> {
    const outcome: Attempt<Name> | { code: ErrorCode; message: string } = this.#handle.call(stage, request);
    if ('code' in outcome) throw new RigError(outcome.code, outcome.message);
    return outcome;
  }

  /** Runs a stage without networks. */
  run<Name extends keyof Stages>(stage: Name, request: RequestOf<Name>): ResultOf<Name> {
    return (this.attempt(stage, request) as { value: ResultOf<Name> }).value;
  }

  delete(): void {
    this.#handle.delete();
  }
}
