import type { Batch } from './arguments.js';
import { type Job, planJobs } from './jobs.js';
import { Lane } from './lane.js';
import { countCores } from './machine.js';
import { type Outcome, printOutcome } from './outcome.js';
import { showProgress } from './terminal.js';
import { isWritten, sweepPartials } from './whole.js';

const isStarved = (outcome: Outcome) => 'code' in outcome && outcome.code === 'OUT_OF_MEMORY';

/** Prints the outcomes in the order of the files. Returns the exit status. */
export async function runBatch(batch: Batch): Promise<number> {
  const jobs = planJobs(batch);
  const queue = jobs.entries();
  const unprinted = new Map<number, Outcome>();
  let [printed, status, width] = [0, 0, Math.min(batch.jobs, jobs.length)];

  async function attempt(lane: Lane, index: number, job: Job): Promise<Outcome> {
    const { file, output, conflict } = job;
    if (conflict) return { file, error: `${file}: ${conflict}` };
    if (batch.skipExisting && isWritten(output)) return { file, output, skipped: true };
    const label = jobs.length > 1 ? `${index + 1}/${jobs.length} ${file}` : file;
    return lane.run(job, (progress) => index === printed && showProgress(label, progress));
  }

  function conclude(index: number, outcome: Outcome): void {
    if ('error' in outcome) status = 1;
    unprinted.set(index, outcome);
    for (let next = unprinted.get(printed); next; next = unprinted.get(printed)) {
      unprinted.delete(printed++);
      printOutcome(batch, next);
    }
  }

  async function inLane<Result>(work: (lane: Lane) => Promise<Result>): Promise<Result> {
    const threads = batch.threads ?? Math.max(1, Math.floor(countCores() / width));
    const lane = new Lane({ ...batch, threads });
    return work(lane).finally(() => lane.close());
  }

  /** Works until no job is left, or until some run out of memory. It returns those. */
  async function runSideBySide(): Promise<[number, Job][]> {
    const starved: [number, Job][] = [];
    async function work(lane: Lane): Promise<void> {
      for (const [index, job] of queue) {
        const outcome = await attempt(lane, index, job);
        if (isStarved(outcome) && jobs.length > 1) starved.push([index, job]);
        else conclude(index, outcome);
        if (starved.length > 0) return;
      }
    }
    await Promise.all(Array.from({ length: width }, () => inLane(work)));
    return starved;
  }

  sweepPartials(jobs.map(({ output }) => output));
  while (printed < jobs.length) {
    // A file must not fail for the memory that others took, so it gets one more try, alone.
    let wasCrowded = false;
    for (const [index, job] of await runSideBySide()) {
      const outcome = await inLane((lane) => attempt(lane, index, job));
      wasCrowded ||= !isStarved(outcome);
      conclude(index, outcome);
    }
    if (wasCrowded) width = Math.ceil(width / 2);
  }
  return status;
}
