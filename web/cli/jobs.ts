/** Which output each file of a batch gets. */
import { statSync } from 'node:fs';
import { join, parse } from 'node:path';
import { refusalByName } from '../api/file-types.js';
import type { Batch } from './arguments.js';
import { isNamedAsModel } from './inputs.js';

export interface Job {
  file: string;
  output: string;
  /** Why the output must not be written. */
  conflict?: string;
}

/** The same for every name and link of one file; undefined when there is none. */
export function identityOf(path: string): string | undefined {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return `${dev}:${ino}`;
  } catch {
    return undefined;
  }
}

/** What the batch reads beside its files. */
export function otherInputsOf({ options, videos }: Batch): string[] {
  const { clip, clipFiles = [], skeleton, like, frames = [] } = options;
  return [clip, ...clipFiles, skeleton, like, ...frames, ...(videos?.paths ?? [])].filter(
    (input) => typeof input === 'string',
  );
}

/** `-o` names its file, so it may replace the input. `--out-dir` never does. */
export function planJobs(batch: Batch): Job[] {
  const { files, destination, extension } = batch;
  if ('file' in destination) return files.map((file) => ({ file, output: destination.file }));
  const inputs = new Set([...files, ...otherInputsOf(batch)].map(identityOf).filter(Boolean));
  const jobs: Job[] = files.map((file) => ({
    file,
    output: join(destination.directory, `${parse(file).name}.${extension}`),
  }));
  const owners = new Map<string, string>();
  // Models choose first, or hero.mtl would take the output of hero.obj.
  for (const job of jobs.toSorted(
    (a, b) => Number(isNamedAsModel(b.file)) - Number(isNamedAsModel(a.file)),
  )) {
    const { file, output } = job;
    const key = process.platform === 'linux' ? output : output.normalize().toLowerCase();
    const owner = owners.get(key);
    if (inputs.has(identityOf(output))) {
      job.conflict = `Its output ${output} would overwrite an input. Choose another --out-dir, or name the file with -o.`;
    } else if (owner !== undefined) {
      job.conflict =
        refusalByName(file) ??
        `Its output ${output} is also that of ${owner}. Rename one, or give it its own -o.`;
    } else if (identityOf(file)) {
      owners.set(key, file);
    }
  }
  return jobs;
}
