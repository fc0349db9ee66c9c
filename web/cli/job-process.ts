import { type ChildProcess, fork } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { isOutOfMemory, outOfMemory, stopped } from '../api/errors.js';
import type { Progress } from '../api/types/calls.js';
import type { Batch } from './arguments.js';
import { removePartials } from './atomic-write.js';
import { type Job, otherInputsOf } from './jobs.js';
import { failureOf, type Outcome } from './outcome.js';

/** Makes the command's script a job process. */
export const AS_JOB_PROCESS = '--as-job-process';

export interface JobRequest {
  batch: Batch;
  job: Job;
}

export type JobReply = { progress: Progress } | { outcome: Outcome };

/** The file descriptors from 3 on that the child must inherit, for an input such as /dev/fd/3. */
function descriptorsOf(batch: Batch): (number | 'ignore')[] {
  const named = [...batch.files, ...otherInputsOf(batch)]
    .filter((path) => /^\/(dev|proc\/self)\/fd\/\d+$/.test(path) && existsSync(path))
    .map((path) => Number(basename(path)));
  return Array.from({ length: Math.max(0, ...named) - 2 }, (_, at) =>
    named.includes(at + 3) ? at + 3 : 'ignore',
  );
}

/**
 * Does one job after another in a process of its own. A thread would not do: V8 aborts the whole process
 * when some allocations fail, and so does the system when memory runs out.
 */
export class JobProcess {
  #child?: ChildProcess;
  #ended = Promise.resolve();
  #running?: { onReply(reply: JobReply): void; onDeath(error: Error): void };

  constructor(private readonly batch: Batch) {}

  run(job: Job, onProgress: (progress: Progress) => void): Promise<Outcome> {
    return new Promise<Outcome>((resolve, reject) => {
      this.#running = {
        onReply: (reply) => ('outcome' in reply ? resolve(reply.outcome) : onProgress(reply.progress)),
        onDeath: reject,
      };
      this.#child ??= this.#start();
      // Sending fails only if the child has died, which its exit event reports.
      this.#child.send?.({ batch: { ...this.batch, files: [] }, job } satisfies JobRequest, () => {});
    }).catch((error) => {
      removePartials([job.output]);
      return failureOf(this.batch, job.file, error);
    });
  }

  /** Resolves once its memory is free. */
  close(): Promise<void> {
    if (this.#child?.connected) this.#child.disconnect();
    return this.#ended;
  }

  #start(): ChildProcess {
    const child = fork(new URL('./cli.js', import.meta.url), [AS_JOB_PROCESS], {
      serialization: 'advanced',
      stdio: ['inherit', 'inherit', 'pipe', ...descriptorsOf(this.batch), 'ipc'],
    });
    child.on('message', (reply) => this.#running?.onReply(reply as JobReply));
    // The child prints only when it crashes. Its stack trace is hidden, but may show that memory ran out.
    let lacksMemory = false;
    child.stderr?.on('data', (text) => {
      lacksMemory ||= isOutOfMemory(text);
    });
    this.#ended = new Promise<Error>((resolve) => {
      const exited = new Promise<string | number | null>((done) =>
        child.on('exit', (status, signal) => done(signal ?? status)),
      );
      child.on('error', (error) => resolve(stopped(error)));
      child.stderr?.on('close', async () => {
        const cause = await exited;
        if (cause === 'SIGKILL')
          resolve(outOfMemory('The system killed its process, as it does when memory runs out'));
        else resolve(lacksMemory ? outOfMemory() : stopped(`its process ended with ${cause}`));
      });
    }).then((error) => {
      this.#child = undefined;
      this.#running?.onDeath(error);
    });
    return child;
  }
}
