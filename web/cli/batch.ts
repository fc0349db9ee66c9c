import { existsSync } from 'node:fs';
import { messageOf, RigError } from '../errors.js';
import type { AnimatedFile } from '../motion/types.js';
import { createRigger } from '../node.js';
import type { Progress, Report, Rigger } from '../types.js';
import type { Batch } from './arguments.js';
import { type Job, planJobs, writeWhole } from './outputs.js';
import { printLine, showProgress } from './terminal.js';

interface AnimateReport extends Pick<AnimatedFile, 'unmapped' | 'warnings' | 'seconds'> {
  clips: { name: string; seconds: number; keys: number }[];
}

type Outcome =
  | ({ file: string; output: string } & (Report | AnimateReport))
  | { file: string; output: string; skipped: true }
  | { file: string; error: string; code?: string };

async function convert(
  rigger: Rigger,
  batch: Batch,
  file: string,
  onProgress: (progress: Progress) => void,
): Promise<{ bytes: Uint8Array; report: Report | AnimateReport }> {
  if (batch.verb !== 'animate') {
    const { bytes, rig } = await rigger[batch.verb](file, { ...batch.options, ...batch.output, onProgress });
    return { bytes, report: rig.report };
  }
  const { bytes, clips, unmapped, warnings, seconds } = await rigger.animate(file, {
    ...batch.options,
    ...batch.output,
    onProgress,
  });
  const listed = clips.map(({ name, times }) => ({
    name,
    seconds: Math.round(1000 * (times.at(-1) ?? 0)) / 1000,
    keys: times.length,
  }));
  return { bytes, report: { clips: listed, unmapped, warnings, seconds } };
}

async function runJob(
  rigger: Rigger,
  batch: Batch,
  job: Job,
  onProgress: (progress: Progress) => void,
): Promise<Outcome> {
  const { file, output, conflict } = job;
  if (conflict) return { file, error: `${file}: ${conflict}` };
  if (batch.skipExisting && existsSync(output)) return { file, output, skipped: true };
  try {
    const { bytes, report } = await convert(rigger, batch, file, onProgress);
    writeWhole(output, bytes);
    return { file, output, ...report };
  } catch (error) {
    if (!(error instanceof RigError)) return { file, error: `${file}: ${messageOf(error)}` };
    const isOfClip =
      batch.verb === 'animate' && error.file !== undefined && error.file === batch.options.clip;
    return { file, error: isOfClip ? error.message : `${file}: ${error.reason}`, code: error.code };
  }
}

function summarise(outcome: Exclude<Outcome, { error: string }>): string {
  if ('skipped' in outcome) return `${outcome.file}: skipped, because ${outcome.output} exists`;
  if ('clips' in outcome) {
    const clips = outcome.clips.map(({ name, seconds }) => `${name} (${seconds.toFixed(2)} s)`);
    return `${outcome.file} -> ${outcome.output}: added ${clips.join(', ')}`;
  }
  const { file, output, body, plan, up, front, joints, confidence, seconds } = outcome;
  return `${file} -> ${output}: ${body} (${plan}), up ${up}, front ${front}, ${joints} joints, confidence ${confidence.toFixed(2)}, ${seconds.toFixed(2)} s`;
}

function print(outcome: Outcome, json: boolean): void {
  if ('error' in outcome) printLine('stderr', `marrow: ${outcome.error}`);
  if (json) {
    printLine('stdout', JSON.stringify(outcome));
  } else if (!('error' in outcome)) {
    printLine('stdout', summarise(outcome));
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

  async function work(): Promise<void> {
    const rigger = createRigger();
    for (const [index, job] of queue) {
      const label = jobs.length > 1 ? `${index + 1}/${jobs.length} ${job.file}` : job.file;
      outcomes[index] = await runJob(
        rigger,
        batch,
        job,
        (progress) => index === printed && showProgress(label, progress),
      );
      for (let next = outcomes[printed]; next; next = outcomes[++printed]) print(next, batch.json);
    }
    rigger.dispose();
  }

  await Promise.all(Array.from({ length: Math.min(batch.jobs, jobs.length) }, work));
  return outcomes.some((outcome) => 'error' in outcome) ? 1 : 0;
}
