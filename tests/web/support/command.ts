import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { PROJECT } from './scratch.js';

/** Arguments are split at spaces. */
export function marrow(cwd: string, line: string) {
  const run = spawnSync(
    process.execPath,
    [join(PROJECT, 'bin/marrow.js'), ...line.split(' ').filter(Boolean)],
    { cwd, encoding: 'utf8' },
  );
  return {
    ...run,
    reports: () =>
      run.stdout
        .trim()
        .split('\n')
        .map((report) => JSON.parse(report)),
  };
}
