/** The typed face of wasm/bindings. */
import createModule, { type MainModule } from '../core/marrow.js';
import { type ErrorCode, RigError } from '../errors.js';
import type { Readable } from '../files/load.js';
import type { Binding, Summary } from '../protocol.js';
import type { Joint, Rig, Vector } from '../types.js';

export interface Hints {
  humanoid?: boolean;
  up?: Vector;
  front?: Vector;
}

export interface Fit extends Required<Hints> {
  joints: Joint[];
  plan: string;
  confidence: number;
  warnings: string[];
}

type Own = { own: boolean };
type Skeleton = Pick<Fit, 'joints' | 'warnings'>;

interface Stages {
  open(request: Readable): Omit<Summary, 'name'> & { warnings: string[] };
  solid(request: Own): undefined;
  fit(request: Own & Hints): Fit;
  ownSkeleton(request: object): Skeleton;
  adopt(request: { joints: Joint[] }): Skeleton;
  bind(
    request: Own & Pick<Rig, 'joints' | 'influences'>,
  ): Pick<Rig, 'influences' | 'skinIndices' | 'skinWeights'>;
  pose(request: Binding & { turns: number[] }): Float32Array;
  write(request: Binding & { pictures: Uint8Array[] }): Uint8Array<ArrayBuffer>;
}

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

  run<Name extends keyof Stages>(
    stage: Name,
    request: Parameters<Stages[Name]>[0],
  ): ReturnType<Stages[Name]> {
    const outcome: { value: ReturnType<Stages[Name]> } | { code: ErrorCode; message: string } =
      this.#handle.call(stage, request);
    if ('code' in outcome) throw new RigError(outcome.code, outcome.message);
    return outcome.value;
  }

  delete(): void {
    this.#handle.delete();
  }
}
