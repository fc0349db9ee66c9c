import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { countCores, defaultJobs } from '../../web/cli/machine.js';
import { COMMAND, marrow } from './support/command.js';
import { figureObj } from './support/figure.js';
import { mixedFiles } from './support/mixed.js';
import { scratchFolder } from './support/scratch.js';

const contentsOf = (folder: string) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'base64')]));

/** Node's flag that runs `code` first in each of the command's own children. It may use `fs` and `job`. */
function inLanes(folder: string, code: string): string[] {
  writeFileSync(
    join(folder, 'hook.cjs'),
    `const fs = require('node:fs');
    let job;
    if (process.send) {
      const { emit } = process;
      process.emit = function (event, request) {
        if (event === 'message') ({ job } = request);
        return emit.apply(this, arguments);
      };
      ${code}
    }`,
  );
  return ['--require', './hook.cjs'];
}

/** Runs `code` in place of the rename that completes an output, which is `rename()`. */
const atRename = (code: string) => `
  const { renameSync } = fs;
  fs.renameSync = (...paths) => { const rename = () => renameSync(...paths); ${code} };
  require('node:module').syncBuiltinESMExports();`;

test('a mixed batch that is killed in a write and resumed gives the bytes of one that ran through', async () => {
  const files = await mixedFiles(7, (index) => index === 1);
  const folder = scratchFolder(files);
  const line = `rig ${Object.keys(files).join(' ')} --method geometric --json --out-dir`;
  const whole = marrow(folder, `${line} whole --jobs 2`);
  expect(whole.status).toBe(1);
  expect(whole.reports().filter(({ error }) => error)).toMatchObject([{ file: '001-broken.glb' }]);

  const kill = `if (job.file.startsWith('004')) for (const pid of [process.ppid, process.pid]) process.kill(pid, 9);`;
  const killed = marrow(folder, `${line} resumed --jobs 1`, inLanes(folder, atRename(`${kill} rename();`)));
  expect(killed.signal).toBe('SIGKILL');
  expect(readdirSync(join(folder, 'resumed')).join()).toMatch(/^\.[^,]+\.partial,000.glb,002.glb,003.glb$/);

  // Not Marrow's, and so not done. The partial file is of another machine's share.
  const foreign = '.marrow-0123456789abcdef-0.partial';
  for (const name of ['005.glb', foreign]) writeFileSync(join(folder, 'resumed', name), '');
  const resumed = marrow(folder, `${line} resumed --jobs 1 --skip-existing`);
  expect(resumed.reports().filter(({ skipped }) => skipped)).toHaveLength(3);
  expect(contentsOf(join(folder, 'resumed'))).toEqual({
    ...contentsOf(join(folder, 'whole')),
    [foreign]: '',
  });
});

test('a file whose process aborts fails alone, and one that was killed for memory is tried again', () => {
  const folder = scratchFolder({
    'abort.obj': figureObj(),
    'once.obj': figureObj(),
    'always.obj': figureObj(),
  });
  const hook = atRename(`
    if (job.file === 'abort.obj') process.kill(process.pid, 'SIGABRT');
    if (job.file === 'once.obj' && fs.existsSync('tried')) return rename();
    if (job.file === 'once.obj') fs.writeFileSync('tried', '');
    process.kill(process.pid, 'SIGKILL');`);
  const line = 'rig abort.obj always.obj once.obj --method geometric --json --out-dir out --jobs 2';
  const run = marrow(folder, line, inLanes(folder, hook));
  expect(run.reports()).toMatchObject([
    { code: 'INTERNAL', error: expect.stringMatching(/^abort\.obj: .*SIGABRT/) },
    { code: 'OUT_OF_MEMORY', error: expect.stringMatching(/^always\.obj: .*memory/) },
    { output: 'out/once.glb' },
  ]);
  expect(run.stderr).toMatch(/^(marrow: [^\n]+\n){2}$/);
  expect(readdirSync(join(folder, 'out'))).toEqual(['once.glb']);
});

test('a job that is told to end finishes its write, and the signal is named', () => {
  const folder = scratchFolder({ 'a.obj': figureObj() });
  const hook = `${atRename("process.kill(process.pid, 'SIGTERM'); rename();")}
    const { send } = process;
    process.send = (reply, ...rest) => reply.outcome || send.call(process, reply, ...rest);`;
  const run = marrow(folder, 'rig a.obj --method geometric --out-dir out', inLanes(folder, hook));
  expect(run.stderr).toContain('ended with SIGTERM');
  expect(readdirSync(join(folder, 'out'))).toEqual(['a.glb']);
});

test("an output is written again if another command's sweep takes its partial file", () => {
  const folder = scratchFolder({ 'a.obj': figureObj() });
  const hook = atRename('if (!job.swept) fs.rmSync(paths[0]); job.swept = true; rename();');
  expect(marrow(folder, 'rig a.obj --method geometric --out-dir out', inLanes(folder, hook)).status).toBe(0);
  expect(readdirSync(join(folder, 'out'))).toEqual(['a.glb']);
});

test('no process outlives a command that is killed', async () => {
  const folder = scratchFolder({ 'a.obj': figureObj() });
  const hook = inLanes(folder, `process.on('message', () => process.kill(process.ppid, 9));`);
  const command = spawn(process.execPath, [...hook, COMMAND, 'rig', 'a.obj', '-o', 'a.glb'], { cwd: folder });
  // Its children share its standard output, which closes with the last of them.
  expect(await once(command, 'close')).toEqual([null, 'SIGKILL']);
  expect(readdirSync(folder)).toEqual(['a.obj', 'hook.cjs']);
});

test('inputs may be descriptors that the shell opened', () => {
  const folder = scratchFolder({ 'a.obj': figureObj() });
  const line = '"$0" "$1" skin /dev/stdin /dev/fd/5 --out-dir out --jobs 1 <a.obj 5<a.obj';
  const { stderr } = spawnSync('sh', ['-c', line, process.execPath, COMMAND], {
    cwd: folder,
    encoding: 'utf8',
  });
  expect(stderr.match(/no skeleton to skin\. Use `marrow rig`/g)).toHaveLength(2);
});

test('the default --jobs is every core that has memory and quota', () => {
  const GIB = 2 ** 30;
  expect([defaultJobs(64, 256 * GIB), defaultJobs(64, 8 * GIB), defaultJobs(2, GIB / 4)]).toEqual([64, 8, 1]);
  const coresWith = (files: Record<string, string>) => countCores(scratchFolder(files), 64);
  const first = (quota: string) => ({ 'cpu/cpu.cfs_quota_us': quota, 'cpu/cpu.cfs_period_us': '100000\n' });
  expect([{ 'cpu.max': '250000 100000\n' }, first('200000\n')].map(coresWith)).toEqual([3, 2]);
  expect([coresWith({ 'cpu.max': 'max 100000\n' }), coresWith(first('-1\n')), coresWith({})]).toEqual([
    64, 64, 64,
  ]);
});
