import { chmodSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bow, bvhOf, glbOf, human } from './support/capsule-rigs.js';
import { marrow } from './support/command.js';
import { figureObj, PNG } from './support/figure.js';
import { Fixture } from './support/gltf.js';
import { jsonOf, sharedRigger } from './support/inspect.js';
import { openRigged } from './support/player.js';
import { GEOMETRIC, largestGap } from './support/rigged-person.js';
import { scratchFolder } from './support/scratch.js';

const rigger = sharedRigger();
const QUICK = '--method geometric';
const BOW = bow(40);

function expectRefused(folder: string, line: string, file: string, reason: string): void {
  const before = readFileSync(join(folder, file));
  expect(marrow(folder, line)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(`${reason}.*--force`),
  });
  expect(readFileSync(join(folder, file)).equals(before)).toBe(true);
}

const expectDone = (folder: string, line: string) =>
  expect(marrow(folder, line)).toMatchObject({ status: 0, stderr: expect.not.stringContaining('--force') });

test("an artist's file is replaced only by force, even after it has passed through Marrow", async () => {
  const folder = scratchFolder({
    'a.obj': figureObj(),
    'a.glb': await glbOf(human()),
    'b.fbx': 'notes',
    'c.png': PNG,
  });
  expectRefused(folder, `rig a.obj --out-dir . ${QUICK}`, 'a.glb', 'Marrow did not write it');
  expectRefused(folder, `rig a.obj -o b.fbx ${QUICK}`, 'b.fbx', 'Marrow did not write it');
  expectRefused(folder, 'picture a.obj -o c.png', 'c.png', 'Marrow did not write it');
  for (const verb of ['rig', 'skin'])
    expectRefused(folder, `${verb} a.glb -o a.glb ${QUICK}`, 'a.glb', "artist's rig");
  for (const output of ['a.glb', 'a.fbx']) {
    expectDone(folder, `animate a.glb --motion idle -o ${output}`);
    expectRefused(folder, `rig a.obj -o ${output} ${QUICK}`, output, "artist's rig");
  }
  expectDone(folder, `rig a.obj -o a.glb --force ${QUICK}`);
  expect(jsonOf(readFileSync(join(folder, 'a.glb'))).animations).toBeUndefined();
});

test('corrections, keys, later changes and whatever the command reads are kept from it too', async () => {
  const { glb, rig } = await rigger.rig({ name: 'a.obj', data: figureObj() }, GEOMETRIC);
  const character = await openRigged(rigger, glb);
  const keyed = await character.export({
    clips: [await character.clipFromPoses('still', [{ time: 0, pose: { rotations: {} } }])],
  });
  await character.touchWeights([{ kind: 'pin', joint: String(rig.joints[0]?.name), point: [0, 1.8, 0] }]);
  const renamed = Buffer.from(glb).toString('latin1').replace('"name":"root"', '"name":"ROOT"');
  const moved = Buffer.from(glb)
    .toString('latin1')
    .replace(/("translation":\[-?)\d/, (_, start) => `${start}7`);
  const folder = scratchFolder({
    'a.obj': figureObj(),
    'own.glb': glb,
    'keyed.glb': keyed,
    'painted.glb': await character.export(),
    'renamed.glb': Buffer.from(renamed, 'latin1'),
    'moved.glb': Buffer.from(moved, 'latin1'),
  });
  expectRefused(folder, `rig a.obj -o painted.glb ${QUICK}`, 'painted.glb', 'corrections');
  expectRefused(folder, `skin painted.glb -o painted.glb ${QUICK}`, 'painted.glb', 'corrections');
  expectRefused(folder, `rig a.obj -o keyed.glb ${QUICK}`, 'keyed.glb', 'clips');
  expectRefused(folder, `rig a.obj -o renamed.glb ${QUICK}`, 'renamed.glb', 'did not write');
  expectRefused(folder, `rig a.obj -o moved.glb ${QUICK}`, 'moved.glb', 'did not write');
  expectRefused(folder, `rig a.obj --skeleton own.glb -o own.glb ${QUICK}`, 'own.glb', 'reads it');
});

test('no budget is written over its own input, and a conversion needs no clip', async () => {
  const folder = scratchFolder({ 'art.glb': await glbOf(human()) });
  for (const budget of ['--triangles 200', '--texture-size 16', '--compress', '--lods 1'])
    expectRefused(folder, `animate art.glb -o art.glb ${budget}`, 'art.glb', 'a budget');
  expectRefused(folder, `rig art.glb -o art.glb --triangles 200 ${QUICK}`, 'art.glb', 'a budget');
  expect(marrow(folder, 'animate art.glb -o light.glb --triangles 200').stdout).toMatch(/; \d+ kB\n/);
  for (const line of ['-o art.fbx', '--for godot -o godot.glb', '-o art.glb --compress --force'])
    expectDone(folder, `animate art.glb ${line}`);
  expect(marrow(folder, 'animate art.glb -o same.glb').status).toBe(2);
});

test('a script runs again, an input that loses nothing is written over, and a file keeps its mode', async () => {
  const folder = scratchFolder({
    'a.gltf': new Fixture().bytes(),
    'art.glb': await glbOf(human(), { takes: { bow: BOW } }),
    'nod.bvh': bvhOf(human(), BOW),
  });
  const script = [
    `rig a.gltf -o a.glb ${QUICK}`,
    'animate a.glb --clip nod.bvh -o a.glb',
    'animate art.glb --motion idle -o b.fbx',
    'picture a.gltf --size 256 -o a.png',
  ];
  for (const line of script) expectDone(folder, line);
  chmodSync(join(folder, 'a.glb'), 0o640);
  for (const line of script) expectDone(folder, line);
  expect(statSync(join(folder, 'a.glb')).mode & 0o777).toBe(0o640);
});

test('--clip and --take may be repeated, no other flag may, and wildcards need no shell', async () => {
  const takes = { bow: BOW, nod: BOW, dip: BOW };
  const folder = scratchFolder({
    'a1.glb': await glbOf(human()),
    'a2.glb': await glbOf(human()),
    'takes.glb': await glbOf(human(), { takes }),
    'wave.bvh': bvhOf(human(), BOW),
  });
  const namesOf = (flags: string) =>
    marrow(folder, `animate a?.glb --out-dir out --json ${flags}`)
      .reports()
      .map(({ clips }) => clips.map(({ name }: { name: string }) => name).join());
  expect(namesOf('--clip takes.glb --take dip --take bow')).toEqual(['dip,bow', 'dip,bow']);
  expect(namesOf('--clip takes.glb --clip takes.glb --take nod')[0]).toBe('nod,nod 2');
  // A BVH file is renamed only where nothing is being chosen.
  expect(namesOf('--clip wave.bvh --take hello')[0]).toBe('hello');
  expect(namesOf('--clip wave.bvh --clip takes.glb --take nod')[0]).toBe('nod');
  expect(namesOf('--clip wave.bvh --clip takes.glb --take nod --take wave')[0]).toBe('nod,wave');
  expect(marrow(folder, 'animate a1.glb -o b.glb --clip wave.bvh --take one --take two').status).toBe(1);
  expect(marrow(folder, 'rig a1.glb -o b.glb --up y --up z')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--up is given twice'),
  });
});

test('a character that was opened by path outlives a change to its file and an aborted call', async () => {
  const path = join(scratchFolder({ 'a.obj': figureObj() }), 'a.obj');
  const character = await rigger.open(path);
  await character.rig(GEOMETRIC);
  const before = await character.pose({});
  writeFileSync(path, 'v 0 0 0\nv 5 0 0\nv 0 5 0\nf 1 2 3\n');
  const stop = new AbortController();
  await expect(character.rig({ signal: stop.signal, onProgress: () => stop.abort() })).rejects.toMatchObject({
    code: 'CANCELLED',
  });
  expect(largestGap(await character.pose({}), before)).toBe(0);
});

test("another character of the same file name does not replace an artist's clips", async () => {
  const first = await glbOf(human(), { takes: { bow: BOW } });
  const folder = scratchFolder({ 'hero.glb': first });
  expectDone(folder, `rig hero.glb -o out.glb ${QUICK}`);
  const other = Buffer.from(first).toString('latin1').replace('Hips"', 'Root"');
  writeFileSync(join(folder, 'hero.glb'), Buffer.from(other, 'latin1'));
  expectRefused(folder, `rig hero.glb -o out.glb ${QUICK}`, 'out.glb', 'clips');
});
