/** The result for one file, and how it is printed. */
import { statSync } from 'node:fs';
import { messageOf, RigError } from '../api/errors.js';
import { hasBudget } from '../api/settings.js';
import type { Batch } from './arguments.js';
import { commandNaming } from './flags.js';
import { otherInputsOf } from './jobs.js';
import { printLine } from './terminal.js';
import type { VerbReport } from './verbs.js';

/** A line of `--json`. */
export type Outcome =
  | ({ file: string; output: string } & VerbReport)
  | { file: string; output: string; skipped: true }
  | { file: string; error: string; code?: string };

export function failureOf(batch: Batch, file: string, error: unknown): Outcome {
  if (!(error instanceof RigError)) return { file, error: `${file}: ${messageOf(error)}` };
  // The library knows a video only by its name.
  const isOfOther =
    error.file !== undefined && (batch.videos !== undefined || otherInputsOf(batch).includes(error.file));
  return {
    file,
    error: `${isOfOther ? error.file : file}: ${error.describe(commandNaming)}`,
    code: error.code,
  };
}

/** The lines that report a success. The first is printed after the names of the input and the output. */
function linesOf(batch: Batch, report: VerbReport & { output: string }): string[] {
  if ('prompts' in report)
    return [
      'give it to an image-to-video generator, with one of these prompts:',
      ...report.prompts.map((prompt) => `  - ${prompt}`),
    ];
  const parts = [];
  if ('plan' in report) {
    const { body, plan, up, front, joints, confidence, seconds } = report;
    parts.push(
      `${body} (${plan}), up ${up}, front ${front}, ${joints} joints, confidence ${confidence.toFixed(2)}, ${seconds.toFixed(2)} s`,
    );
  }
  if ('clips' in report && batch.verb === 'animate' && batch.extension === 'ply') {
    const { time = 0, take = 'its clip' } = batch.options;
    parts.push(`posed at ${time.toFixed(2)} s of ${report.clips[0]?.name ?? take}`);
  } else if ('clips' in report && report.clips.length === 0) {
    parts.push('written with no new clip');
  } else if ('clips' in report) {
    parts.push(
      `added ${report.clips.map(({ name, seconds }) => `${name} (${seconds.toFixed(2)} s)`).join(', ')}`,
    );
  }
  const size = hasBudget(batch.options) && statSync(report.output, { throwIfNoEntry: false })?.size;
  if (size) parts.push(`${Math.ceil(size / 1000)} kB`);
  return [parts.join('; ')];
}

export function printOutcome(batch: Batch, outcome: Outcome): void {
  if ('error' in outcome) printLine('stderr', `marrow: ${outcome.error}`);
  if (batch.json) {
    printLine('stdout', JSON.stringify(outcome));
  } else if ('skipped' in outcome) {
    printLine('stdout', `${outcome.file}: skipped, because ${outcome.output} exists`);
  } else if (!('error' in outcome)) {
    const [first, ...more] = linesOf(batch, outcome);
    for (const line of [`${outcome.file} -> ${outcome.output}: ${first}`, ...more]) printLine('stdout', line);
    // Two joints may go by one word, as the arms of a body with four do.
    for (const warning of new Set(outcome.warnings))
      printLine('stderr', `marrow: ${outcome.file}: warning: ${warning}`);
  }
}
