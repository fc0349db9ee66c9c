import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { createRigger, type Input, type Progress, type RigOptions, type Vector } from 'marrow-rig';
import { expect, test } from 'vitest';
import { FIGURE, figureObj, rowsOf, VERTEX_COUNT } from './support/figure.js';
import { expectValid, jsonOf, sharedRigger } from './support/inspect.js';
import { person } from './support/person.js';
import { PROJECT, scratchFolder } from './support/scratch.js';

const rigger = sharedRigger();
const failsWith = (result: Promise<unknown>, code: string) => expect(result).rejects.toMatchObject({ code });

test.each([4, 8] as const)('bare arrays get %i weights a vertex, and export to GLB', async (influences) => {
  const { glb, rig } = await rigger.rig(FIGURE, { influences });
  await expectValid(glb);
  const sums = rowsOf(rig.skinWeights, influences).map((weights) => weights.reduce((a, b) => a + b));
  expect(sums).toEqual(Array(VERTEX_COUNT).fill(expect.closeTo(1, 5)));
  expect(structuredClone(rig)).toEqual(rig);
});

test('progress rises through the stages to one', async () => {
  const seen: Progress[] = [];
  await rigger.rig(FIGURE, { onProgress: (progress) => seen.push(progress) });
  expect([...new Set(seen.map(({ stage }) => stage))]).toEqual([
    'open',
    'solid',
    'skeleton',
    'skin',
    'write',
  ]);
  const fractions = seen.map(({ fraction }) => fraction);
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect(fractions.at(-1)).toBe(1);
});

test('hints override the guesses', async () => {
  const hints = { body: 'creature', up: '+z', front: '-y' } as const;
  expect((await rigger.rig(FIGURE, hints)).rig.report).toMatchObject(hints);
});

test('an edited skeleton is weighted, posed and exported', async () => {
  const character = await rigger.open(FIGURE);
  await failsWith(character.export(), 'NO_RIG');
  const joint = (name: string, parent: number, x: number, y: number) =>
    ({ name, parent, position: [x, y, 0], rotation: [0, 0, 0, 1], deforms: true }) satisfies Parameters<
      typeof character.reweight
    >[0][0];
  const rig = await character.reweight([
    joint('trunk', -1, 0, 1),
    joint('arm', 0, 0.3, 1.45),
    joint('hand', 1, 0.7, 1.45),
  ]);
  rig.skinWeights.fill(0); // the character keeps its own copy
  const posed = rowsOf(await character.pose({ arm: [0, 0, Math.SQRT1_2, Math.SQRT1_2] }));
  expect(posed[rowsOf(FIGURE.positions).findIndex(([x = 0]) => x > 0.8)]?.[1]).toBeGreaterThan(1.8);
  await failsWith(character.pose({ tail: [0, 0, 0, 1] }), 'INVALID_ARGUMENT');
  await failsWith(character.reweight([joint('orphan', 3, 0, 0)]), 'INVALID_ARGUMENT');
  const glb = await character.export();
  await expectValid(glb);
  expect(jsonOf(glb).skins?.[0]?.joints.length).toBe(3);
  character.dispose();
  await failsWith(character.rig(), 'DISPOSED');
});

test('a joint dragged out of the body is a flaw, a warning and a loss of confidence, until it is back', async () => {
  const character = await rigger.open(person());
  const { joints, report, flaws } = await character.rig();
  expect(flaws).toEqual([]);
  const stray: Vector = [0.47, 1.42, 0.2];
  const edited = await character.reweight(
    joints.map((joint) => (joint.name.endsWith('LeftForeArm') ? { ...joint, position: stray } : joint)),
  );
  const flaw = edited.flaws.find(({ message }) => /left forearm lies outside/.test(message));
  expect(flaw?.centre).toEqual(stray.map((at) => expect.closeTo(at, 1)));
  expect(edited.report.warnings).toContain(flaw?.message);
  expect(edited.report.confidence).toBeLessThan(report.confidence);
  expect((await character.reweight(joints)).report.confidence).toBeCloseTo(report.confidence);
  character.dispose();
});

test('reweighting keeps the number of influences unless told otherwise', async () => {
  const character = await rigger.open(FIGURE);
  const { joints } = await character.rig({ influences: 8 });
  expect((await character.reweight(joints)).influences).toBe(8);
  expect((await character.reweight(joints, { influences: 4 })).influences).toBe(4);
  character.dispose();
});

test("a cancelled call leaves other characters whole, and the caller's bytes alone", async () => {
  const bytes = figureObj();
  const character = await rigger.open(bytes);
  expect(bytes).toEqual(figureObj());
  bytes.fill(0);
  await character.rig();
  const before = await character.export();
  const controller = new AbortController();
  const cancelled = rigger.rig(FIGURE, { signal: controller.signal, onProgress: () => controller.abort() });
  const waiting = character.export();
  await failsWith(cancelled, 'CANCELLED');
  expect(await waiting).toEqual(before);
  await failsWith(rigger.open(FIGURE, { signal: controller.signal }), 'CANCELLED');
});

test.each<[unknown, unknown]>([
  [undefined, {}],
  [[], {}],
  [{ positions: [0, 0] }, {}],
  [{ positions: [0, 0, Number.NaN], indices: [0, 0, 0] }, {}],
  [{ positions: FIGURE.positions, indices: [0, 1, -1] }, {}],
  [FIGURE, null],
  [FIGURE, { influences: 5 }],
  [FIGURE, { up: '+y', front: '-y' }],
  [FIGURE, { fingers: 6 }],
  [FIGURE, { toes: 5 }],
  [FIGURE, { height: 0 }],
  [FIGURE, { height: 2, upright: false }],
])('bad arguments %# get a coded error', (input, options) =>
  failsWith(rigger.rig(input as Input, options as RigOptions), 'INVALID_ARGUMENT'),
);

test('a rigger outlives a worker that crashes', async () => {
  const real = new URL(`file://${join(PROJECT, 'dist/lib/node-worker.js')}`);
  const folder = scratchFolder({
    'flaky.mjs': `import { existsSync, writeFileSync } from 'node:fs';
      const mark = new URL('./mark', import.meta.url);
      if (existsSync(mark)) await import('${real}');
      else { writeFileSync(mark, ''); throw new Error('first start'); }`,
  });
  const flaky = createRigger({ assets: { worker: join(folder, 'flaky.mjs') } });
  await failsWith(flaky.open(FIGURE), 'LOAD_FAILED');
  expect((await flaky.open(FIGURE)).vertexCount).toBe(VERTEX_COUNT);
  flaky.dispose();
  await failsWith(flaky.open(FIGURE), 'DISPOSED');
});

test.each([0, 1.5, '2'])('%j threads is a coded error', (threads) => {
  expect(() => createRigger({ threads: threads as number })).toThrow(
    expect.objectContaining({ code: 'INVALID_ARGUMENT' }),
  );
});

test('a wrong address for the core is a coded error', () =>
  failsWith(createRigger({ assets: { core: 'absent.wasm' } }).open(FIGURE), 'LOAD_FAILED'));

test('an idle rigger lets Node exit', () => {
  const script = `import { createRigger } from 'marrow-rig';
    console.log((await createRigger().open({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] })).triangleCount);`;
  const printed = execFileSync(process.execPath, ['--input-type=module', '-e', script], {
    cwd: PROJECT,
    timeout: 60_000,
  });
  expect(String(printed).trim()).toBe('1');
});
