/** Workers that die, and memory that runs out. */
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Worker } from 'node:worker_threads';
import { createRigger } from 'marrow-rig';
import { expect, onTestFinished, test } from 'vitest';
import { marrow } from './support/command.js';
import { figureObj } from './support/figure.js';
import { GEOMETRIC, turn } from './support/rigged-person.js';
import { PROJECT, scratchFolder } from './support/scratch.js';

const WORKER = pathToFileURL(join(PROJECT, 'dist/lib/node-worker.js'));
const LIBRARY = pathToFileURL(join(PROJECT, 'dist/lib/node.js'));

test('an edited, painted and posed character comes back whole from a worker that dies, busy or idle', async () => {
  const workers: Worker[] = [];
  const note = (worker: Worker) => workers.push(worker);
  process.on('worker', note);
  const rigger = createRigger();
  onTestFinished(() => {
    process.off('worker', note);
    rigger.dispose();
  });
  const character = await rigger.open({ name: 'figure.obj', data: figureObj() });
  const [root = ''] = (await character.rig(GEOMETRIC)).joints.map(({ name }) => name);
  await character.editJoints([{ kind: 'add', parent: root, name: 'horn', position: [0, 1.7, 0] }], GEOMETRIC);
  const { joints } = await character.touchWeights([{ kind: 'pin', joint: 'horn', point: [0.85, 1.45, 0] }]);
  const pose = { rotations: { horn: turn([0, 0, 1], 40) } };
  const before = await character.export({ pose });

  const dying = character.reweight(joints.slice(0, 1), {
    ...GEOMETRIC,
    onProgress: () => void workers.at(-1)?.terminate(),
  });
  const queued = character.export({ pose });
  await expect(dying).rejects.toMatchObject({
    code: 'INTERNAL',
    message: expect.stringMatching(/^figure\.obj: Marrow's worker stopped/),
  });
  expect(await queued).toEqual(before);

  await workers.at(-1)?.terminate();
  expect(await character.export({ pose })).toEqual(before);
  expect(workers).toHaveLength(3);
});

/** Runs `code` with a rigged figure open, and returns what it gives. It fails unless the figure is then unchanged. */
function besideFigure(nodeFlag: string, code: string): unknown {
  const folder = scratchFolder({
    'a.obj': figureObj(),
    // It fills its heap when asked for the file of that name.
    'worker.mjs': `import { parentPort } from 'node:worker_threads';
      import '${WORKER}';
      parentPort.on('message', ({ source }) => {
        for (const kept = []; source?.path === 'greedy.obj'; ) kept.push(Array(1000).fill(0.5));
      });`,
    'main.mjs': `import assert from 'node:assert';
      import { createRigger } from '${LIBRARY}';
      const rigger = createRigger({ threads: 1, assets: { worker: 'worker.mjs' } });
      const character = await rigger.open('a.obj');
      await character.rig({ method: 'geometric' });
      const before = await character.export();
      const outcome = await (${code}).catch(({ code, message }) => ({ code, message }));
      assert.deepEqual(await character.export(), before);
      console.log(JSON.stringify(outcome));`,
  });
  return JSON.parse(
    execFileSync(process.execPath, [nodeFlag, 'main.mjs'], { cwd: folder, encoding: 'utf8' }),
  );
}

// 20 MB, in which the core rigs the figure but ONNX Runtime runs no network.
const SMALL_WASM = '--wasm-max-mem-pages=320';

test('a core that cannot grow gives OUT_OF_MEMORY, and the open character stays', () => {
  const large = 'rigger.open({ positions: new Float32Array(9 * 2 ** 19).map(Math.random) })';
  expect(besideFigure(SMALL_WASM, large)).toEqual({
    code: 'OUT_OF_MEMORY',
    message: expect.stringContaining('not enough memory'),
  });
});

test('so does a full JavaScript heap', () => {
  expect(besideFigure('--max-old-space-size=48', "rigger.open('greedy.obj')")).toEqual({
    code: 'OUT_OF_MEMORY',
    message: expect.stringMatching(/^greedy\.obj: There is not enough memory/),
  });
});

test('the command writes no lesser rig when the networks run out of memory', () => {
  const folder = scratchFolder({ 'a.obj': figureObj() });
  const run = marrow(folder, 'rig a.obj -o a.glb --json --threads 1', [SMALL_WASM]);
  expect(run.reports()).toMatchObject([{ code: 'OUT_OF_MEMORY' }]);
  expect(run.stderr).toMatch(
    /^marrow: a\.obj: There is not enough memory for the networks.*--method geometric\.\n$/,
  );
  expect(readdirSync(folder)).toEqual(['a.obj']);
});
