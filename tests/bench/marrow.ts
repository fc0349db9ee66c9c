import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';

/** The bundle, in build/bench, lies as deep as this file. */
export const PROJECT = join(import.meta.dirname, '../..');

// Every process of the command notes its peak, in kB. Linux's maxRSS would start from its parent's.
const notePeak = (log: string) => `
  import { appendFileSync, readFileSync } from 'node:fs';
  import { isMainThread } from 'node:worker_threads';
  const peak = () => process.platform === 'linux'
    ? readFileSync('/proc/self/status', 'utf8').match(/VmHWM:\\s*(\\d+)/)[1]
    : process.resourceUsage().maxRSS;
  if (isMainThread) process.on('exit', () => appendFileSync(${JSON.stringify(log)}, peak() + ' '));`;

/** Runs the command in `folder`, with its errors on our standard error. */
export function runMarrow(folder: string, args: string[]) {
  const log = join(folder, 'peaks');
  rmSync(log, { force: true });
  const preload = `--import=data:text/javascript,${encodeURIComponent(notePeak(log))}`;
  const started = performance.now();
  const { status, stdout } = spawnSync(
    process.execPath,
    [preload, join(PROJECT, 'bin/marrow.js'), ...args, '--json'],
    {
      cwd: folder,
      stdio: ['ignore', 'pipe', 'inherit'],
      encoding: 'utf8',
      maxBuffer: Infinity,
    },
  );
  const seconds = (performance.now() - started) / 1000;
  if (status === 2 || !existsSync(log)) throw new Error(`marrow ${args[0]} did not run.`);
  const kilobytes = readFileSync(log, 'utf8')
    .split(' ')
    .reduce((sum, peak) => sum + Number(peak), 0);
  const reports = stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  return { reports, succeeded: status === 0, seconds, megabytes: (kilobytes * 1024) / 1e6 };
}
