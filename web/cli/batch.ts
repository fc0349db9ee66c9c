import { existsSync } from 'node:fs';
import { messageOf, RigError } from '../errors.js';
import type { Video } from '../fit/types.js';
import { createRigger } from '../node.js';
import type { Progress, Rigger } from '../types.js';
import type { Batch } from './arguments.js';
import { type Job, otherInputsOf, planJobs, writeWhole } from './outputs.js';
import { printLine, showProgress } from './terminal.js';
import { convert, linesOf, type VerbReport } from './verbs.js';
import { openVideos } from './videos.js';

type Outcome =
  | ({ file: string; output: string } & VerbReport)
  | { file: string; output: string; skipped: true }
  | { file: string; error: string; code?: string };

async function runJob(
  rigger: Rigger,
  batch: Batch,
  job: Job,
  videosOnce: () => Video[],
  onProgress: (progress: Progress) => void,
): Promise<Outcome> {
  const { file, output, conflict } = job;
  if (conflict) return { file, error: `${file}: ${conflict}` };
  if (batch.skipExisting && existsSync(output)) return { file, output, skipped: true };
  try {
    const { bytes, report } = await convert(rigger, batch, file, { videos: videosOnce(), onProgress });
    writeWhole(output, bytes);
    return { file, output, ...report };
  } catch (error) {
    if (!(error instanceof RigError)) return { file, error: `${file}: ${messageOf(error)}` };
    // The library knows a video only by its name.
    const isOfOther =
      error.file !== undefined && (batch.videos !== undefined || otherInputsOf(batch).includes(error.file));
    return { file, error: isOfOther ? error.message : `${file}: ${error.reason}`, code: error.code };
  }
}

function summarise(outcome: Exclude<Outcome, { error: string }>): string[] {
  if ('skipped' in outcome) return [`${outcome.file}: skipped, because ${outcome.output} exists`];
  const [first, ...more] = linesOf(outcome);
  return [`${outcome.file} -> ${outcome.output}: ${first}`, ...more];
}

function print(outcome: Outcome, json: boolean): void {
  if ('error' in outcome) printLine('stderr', `marrow: ${outcome.error}`);
  if (json) {
    printLine('stdout', JSON.stringify(outcome));
  } else if (!('error' in outcome)) {
    for (const line of summarise(outcome)) printLine('stdout', line);
    for (const warning of 'warnings' in outcome ? outcome.warnings : []) {
      printLine('stderr', `marrow: ${outcome.file}: warning: ${warning}`);
    }
  }
}

/** Prints the outcomes in the order of the files. Returns the exit status. */
export async function runBatch(batch: Batch): Promise<number> {
  const jobs = planJobs(batch);
  const queue = jobs.entries();
  const outcomes: Outcome[] = [];
  let printed = 0;
  let videos: Video[] | undefined;
  const videosOnce = () => (videos ??= batch.videos ? openVideos(batch.videos) : []);

  async function work(): Promise<void> {
    const rigger = createRigger();
    for (const [index, job] of queue) {
      const label = jobs.length > 1 ? `${index + 1}/${jobs.length} ${job.file}` : job.file;
      outcomes[index] = await runJob(
        rigger,
        batch,
        job,
        videosOnce,
        (progress) => index === printed && showProgress(label, progress),
      );
      for (let next = outcomes[printed]; next; next = outcomes[++printed]) print(next, batch.json);
    }
    rigger.dispose();
  }

  await Promise.all(Array.from({ length: Math.min(batch.jobs, jobs.length) }, work));
  return outcomes.some((outcome) => 'error' in outcome) ? 1 : 0;
}
