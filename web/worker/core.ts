/** The typed face of wasm/bindings. */

import { type ErrorCode, RigError } from '../api/errors.js';
import createModule, { type MainModule } from '../core/marrow.js';
import type { Question } from './networks/networks.js';
import type { RequestOf, ResultOf, Stages } from './stages.js';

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
