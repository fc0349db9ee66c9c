import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { figureObj } from './support/figure.js';
import { expectValid } from './support/inspect.js';
import { PROJECT, scratchFolder } from './support/scratch.js';

const CONSUMER = `import { createRigger, type Rig } from 'marrow-rig';
const rig: Rig = (await createRigger().rig('a.obj')).rig;
// @ts-expect-error: the types are real
rig.influences = 5;
console.log(rig.report.backend);
`;

const run = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

/** Packs a copy, because packing rebuilds the dist/ that other tests are using. */
function pack(): string {
  const copy = scratchFolder();
  for (const path of run(PROJECT, 'git', 'ls-files', '--cached', '--others', '--exclude-standard')
    .trim()
    .split('\n')) {
    if (existsSync(join(PROJECT, path))) cpSync(join(PROJECT, path), join(copy, path));
  }
  symlinkSync(join(PROJECT, 'node_modules'), join(copy, 'node_modules'));
  return join(copy, run(copy, 'npm', 'pack', '--silent').trim());
}

async function serve(folder: string): Promise<string> {
  const server = spawn(process.execPath, [join(folder, 'node_modules/.bin/marrow'), 'serve']);
  onTestFinished(() => void server.kill());
  const [line] = await Promise.race([once(server.stdout, 'data'), once(server.stderr, 'data')]);
  return /http:\S+/.exec(String(line))?.[0] ?? expect.fail(String(line));
}

test('installed from its tarball, the command, the page, the typed library and a Vite build work', {
  timeout: 300_000,
}, async () => {
  const folder = scratchFolder({
    'package.json': '{"type":"module"}',
    'a.obj': figureObj(),
    'consumer.ts': CONSUMER,
    'index.html': `<script type="module">import { createRigger } from 'marrow-rig'; createRigger();</script>`,
    'vite.config.js': "export default { worker: { format: 'es' } };",
  });
  run(folder, 'npm', 'install', '--prefer-offline', '--no-audit', pack());

  run(folder, 'npx', '--no-install', 'marrow', 'rig', 'a.obj', '-o', 'a.glb');
  await expectValid(readFileSync(join(folder, 'a.glb')));

  run(folder, join(PROJECT, 'node_modules/.bin/tsc'), '--strict', '--module', 'nodenext', 'consumer.ts');
  expect(run(folder, process.execPath, 'consumer.js').trim()).toBe('wasm');

  run(folder, join(PROJECT, 'node_modules/.bin/vite'), 'build');
  const bundled = readdirSync(join(folder, 'dist/assets')).join(' ');
  for (const asset of [/marrow\S*\.wasm/, /body\S*\.onnx/, /asyncify\S*\.wasm/])
    expect(bundled).toMatch(asset);

  const address = await serve(folder);
  expect(await (await fetch(address)).text()).toContain('Marrow');
  expect((await fetch(`${address}..%2f..%2fpackage.json`)).status).toBe(404);
  expect(await serve(folder)).not.toBe(address);
});
