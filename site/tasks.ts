import type { CallOptions } from 'marrow-rig';
import { announce, clearMessages, showError } from './ui/messages.ts';
import { createProgress } from './ui/progress.ts';

export interface TaskOptions extends CallOptions {
  signal: AbortSignal;
}

let line: Promise<unknown> = Promise.resolve();
let controller = new AbortController();
let unfinished = 0;
let onBusy = (_busy: boolean) => {};

const progress = createProgress(() => {
  cancelTasks();
  announce('Cancelled.');
});

/** Runs jobs one at a time, because each must find the character as the one before left it. */
export function inTurn<Result>(job: () => Promise<Result>): Promise<Result> {
  const result = line.then(job);
  line = result.catch(() => {});
  return result;
}

/** A job that takes a while: it shows its progress, can be cancelled, and reports its own failure. */
export async function runTask(title: string, job: (options: TaskOptions) => Promise<void>): Promise<void> {
  const { signal } = controller;
  clearMessages('error');
  if (unfinished++ === 0) progress.start(title);
  onBusy(true);
  try {
    await inTurn(() => {
      signal.throwIfAborted();
      progress.start(title);
      return job({ signal, onProgress: ({ stage }) => progress.reach(stage) });
    });
  } catch (error) {
    if (!signal.aborted) showError(error);
  }
  if (--unfinished > 0) return;
  progress.end();
  onBusy(false);
}

export function cancelTasks(): void {
  controller.abort();
  controller = new AbortController();
}

export function watchBusy(watcher: typeof onBusy): void {
  onBusy = watcher;
}
