import type { Batch } from './arguments.js';
import { isWritten, removePartials } from './atomic-write.js';
import { JobProcess } from './job-process.js';
import { type Job, planJobs } from './jobs.js';
import { countCores } from './machine.js';
import { type Outcome, printOutcome } from './outcome.js';
import { showProgress } from './terminal.js';

const ranOutOfMemory = (outcome: Outcome) => 'code' in outcome && outcome.code === 'OUT_OF_MEMORY';

/** Prints the outcomes in the order of the files. Returns the exit status. */
export async function runBatch(batch: Batch): Promise<number> {
  const jobs = planJobs(batch);
  const queue = jobs.entries();
  const unprinted = new Map<number, Outcome>();
  let [printed, status, width] = [0, 0, Math.min(batch.jobs, jobs.length)];

  async function attempt(child: JobProcess, index: number, job: Job): Promise<Outcome> {
    const { file, output, conflict } = job;
    if (conflict) return { file, error: `${file}: ${conflict}` };
    if (batch.skipExisting && isWritten(output)) return { file, output, skipped: true };
    const label = jobs.length > 1 ? `${index + 1}/${jobs.length} ${file}` : file;
    return child.run(job, (progress) => index === printed && showProgress(label, progress));
  }

  function conclude(index: number, outcome: Outcome): void {
    if ('error' in outcome) status = 1;
    unprinted.set(index, outcome);
    for (let next = unprinted.get(printed); next; next = unprinted.get(printed)) {
      unprinted.delete(printed++);
      printOutcome(batch, next);
    }
  }

  async function inProcess<Result>(work: (child: JobProcess) => Promise<Result>): Promise<Result> {
    const threads = batch.threads ?? Math.max(1, Math.floor(countCores() / width));
    const child = new JobProcess({ ...batch, threads });
    return work(child).finally(() => child.close());
  }

  /** Works until no job is left, or until some run out of memory. It returns those. */
  async function runSideBySide(): Promise<[number, Job][]> {
    const toRetry: [number, Job][] = [];
    async function work(child: JobProcess): Promise<void> {
      for (const [index, job] of queue) {
        const outcome = await attempt(child, index, job);
        if (ranOutOfMemory(outcome) && jobs.length > 1) toRetry.push([index, job]);
        else conclude(index, outcome);
        if (toRetry.length > 0) return;
      }
    }
    await Promise.all(Array.from({ length: width }, () => inProcess(work)));
    return toRetry;
  }

  removePartials(jobs.map(({ output }) => output));
  while (printed < jobs.length) {
    // A file must not fail for the memory that others took, so it gets one more try, alone.
    let wasCrowded = false;
    for (const [index, job] of await runSideBySide()) {
      const outcome = await inProcess((child) => attempt(child, index, job));
      wasCrowded ||= !ranOutOfMemory(outcome);
      conclude(index, outcome);
    }
    if (wasCrowded) width = Math.ceil(width / 2);
  }
  return status;
}
