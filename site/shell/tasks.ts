import type { CallOptions } from 'marrow-rig';
import type { Dom } from './dom.ts';
import type { Messages } from './messages.ts';
import { createProgress } from './progress.ts';

export interface TaskOptions extends CallOptions {
  signal: AbortSignal;
}

/** Runs jobs one at a time, because each must find the character as the one before left it. */
export class Tasks {
  readonly progress: ReturnType<typeof createProgress>;
  #queue: Promise<unknown> = Promise.resolve();
  #controller = new AbortController();
  #unfinished = 0;
  #onBusy = (_busy: boolean) => {};

  constructor(
    dom: Dom,
    private readonly messages: Messages,
  ) {
    this.progress = createProgress(dom, () => {
      this.cancel();
      messages.announce('Cancelled.');
    });
  }

  enqueue<Result>(job: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(job);
    this.#queue = result.then(ignore, ignore);
    return result;
  }

  /** A job that takes a while: it shows its progress, can be cancelled, and reports its own failure. */
  run(title: string, job: (options: TaskOptions) => Promise<unknown>): Promise<void> {
    return this.attempt(title, job).then(ignore, ignore);
  }

  /** The same, for a caller that needs the outcome. */
  async attempt<Result>(title: string, job: (options: TaskOptions) => Promise<Result>): Promise<Result> {
    const { progress, messages } = this;
    const { signal } = this.#controller;
    messages.clear('error');
    if (this.#unfinished++ === 0) progress.start(title);
    this.#onBusy(true);
    try {
      return await this.enqueue(() => {
        signal.throwIfAborted();
        progress.start(title);
        return job({ signal, onProgress: progress.reach });
      });
    } catch (error) {
      signal.throwIfAborted();
      messages.showError(error);
      throw error;
    } finally {
      if (--this.#unfinished === 0) {
        progress.end();
        this.#onBusy(false);
      }
    }
  }

  cancel(): void {
    this.#controller.abort();
    this.#controller = new AbortController();
  }

  watchBusy(watcher: (busy: boolean) => void): void {
    this.#onBusy = watcher;
  }
}

/** For a failure that has been shown already, or that changes nothing. */
export function ignore(): void {}
