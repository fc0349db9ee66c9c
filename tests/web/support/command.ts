import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { PROJECT } from './scratch.js';

export const COMMAND = join(PROJECT, 'bin/marrow.js');

/** Arguments are split at spaces. */
export function marrow(cwd: string, line: string, nodeFlags: string[] = []) {
  const run = spawnSync(process.execPath, [...nodeFlags, COMMAND, ...line.split(' ').filter(Boolean)], {
    cwd,
    encoding: 'utf8',
  });
  return {
    ...run,
    reports: () =>
      run.stdout
        .trim()
        .split('\n')
        .map((report) => JSON.parse(report)),
  };
}
