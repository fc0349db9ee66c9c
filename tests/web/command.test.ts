import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bvhOf, glbOf, human } from './support/capsule-rigs.js';
import { COMMAND, marrow } from './support/command.js';
import { figureObj, PNG } from './support/figure.js';
import { Fixture } from './support/gltf.js';
import { expectValid, jsonOf } from './support/inspect.js';
import { PROJECT, scratchFolder } from './support/scratch.js';

test('a batch goes on past a bad file, reports in order, and exits 1', async () => {
  const folder = scratchFolder({ 'a.obj': figureObj(), 'bad.glb': '', 'c.gltf': new Fixture().bytes() });
  const run = marrow(folder, 'rig a.obj bad.glb c.gltf --out-dir out/new --json --jobs 2 --up y --front -z');
  const [first, second, third] = run.reports();
  expect(run.status).toBe(1);
  expect(Object.keys(first).join(' ')).toBe(
    'file output body plan up front joints confidence warnings notices backend seconds',
  );
  expect(second).toMatchObject({ file: 'bad.glb', error: expect.stringContaining('empty') });
  expect(third).toMatchObject({ output: 'out/new/c.glb', up: '+y', front: '-z' });
  expect(run.stderr).toMatch(/^marrow: bad\.glb: [^\n]+\n$/);
  expect(readdirSync(join(folder, 'out/new'))).toEqual(['a.glb', 'c.glb']);
  await expectValid(readFileSync(join(folder, 'out/new/a.glb')));
});

test('animate adds motions and clips to a rigged file, and blames a bad clip by its own name', async () => {
  const bow = bvhOf(human(), [{ angles: {} }, { angles: { 2: [40, 0, 0] } }]);
  const folder = scratchFolder({
    'a.glb': await glbOf(human()),
    'bow.bvh': bow,
    'bad.bvh': bow.slice(0, -30),
  });
  const run = marrow(
    folder,
    'animate --motion idle walk a.glb --motion run --clip bow.bvh --arm-spacing -5 -o b.glb --json',
  );
  const names = ['bow', 'idle', 'walk', 'run'].map((name) => ({ name }));
  expect(run.reports()).toMatchObject([{ output: 'b.glb', clips: names, unmapped: [] }]);
  expect(jsonOf(readFileSync(join(folder, 'b.glb'))).animations).toMatchObject(names);
  expect(marrow(folder, 'animate a.glb --clip bad.bvh -o c.glb')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^marrow: bad\.bvh: It is damaged: line \d+/),
  });
  expect(readdirSync(folder)).not.toContain('c.glb');
});

test('a PLY of splats is said to be posed, not to have gained a clip', () => {
  const folder = scratchFolder({ 'a.glb': readFileSync(join(PROJECT, 'tests/web/fixtures/splats-v1.glb')) });
  const { stdout } = marrow(folder, 'animate a.glb -o a.ply --motion idle --time 0.25');
  expect(stdout).toBe('a.glb -> a.ply: posed at 0.25 s of idle\n');
});

test('an input is overwritten only when -o names it', () => {
  const folder = scratchFolder({ 'a.glb': new Fixture().bytes() });
  expect(marrow(folder, 'rig a.glb --out-dir .')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('overwrite'),
  });
  expect(readFileSync(join(folder, 'a.glb')).equals(new Fixture().bytes())).toBe(true);
  expect(marrow(folder, 'rig a.glb -o a.glb').status).toBe(0);
  expect(marrow(folder, 'skin a.glb -o b.glb --influences 8').status).toBe(0);
  expect(jsonOf(readFileSync(join(folder, 'b.glb'))).meshes?.[0]?.primitives[0]?.attributes).toHaveProperty(
    'JOINTS_1',
  );
});

test('--height stands the model up, and skin says that it does not', () => {
  const folder = scratchFolder({ 'a.obj': figureObj() });
  const topOf = (file: string) => {
    const { meshes, accessors } = jsonOf(readFileSync(join(folder, file)));
    return accessors?.[Number(meshes?.[0]?.primitives[0]?.attributes.POSITION)]?.max?.[1];
  };
  expect(marrow(folder, 'rig a.obj -o a.glb --height 3').status).toBe(0);
  expect(topOf('a.glb')).toBeCloseTo(3);
  expect(marrow(folder, 'skin a.glb -o b.glb --height 1').stderr).toContain('--upright was ignored');
  expect(topOf('b.glb')).toBeCloseTo(3);
});

test('--skeleton takes the joints of another file, which --out-dir then spares', () => {
  const folder = scratchFolder({ 'a.obj': figureObj() });
  const namesIn = (file: string) => jsonOf(readFileSync(join(folder, file))).nodes?.map(({ name }) => name);
  expect(marrow(folder, 'rig a.obj -o a.glb --names unreal --body humanoid --twist').status).toBe(0);
  expect(marrow(folder, 'rig a.obj -o b.glb --skeleton a.glb').status).toBe(0);
  expect(namesIn('b.glb')).toEqual(expect.arrayContaining(['root', 'thigh_twist_01_r']));
  expect(marrow(folder, 'rig a.obj --out-dir . --skeleton a.glb').stderr).toContain('overwrite');
  expect(marrow(folder, 'rig a.obj -o c.glb --skeleton absent.glb').stderr).toContain(
    '"absent.glb" cannot be used',
  );
});

test('of two inputs with one stem the second fails, and --skip-existing skips', () => {
  const folder = scratchFolder({
    'a.obj': figureObj(),
    'more/a.obj': figureObj(),
    'b.obj': '',
    'out/b.glb': 'kept',
  });
  const reports = marrow(folder, 'rig a.obj more/a.obj b.obj --out-dir out --json --skip-existing').reports();
  expect(reports).toMatchObject([
    { output: 'out/a.glb' },
    { error: expect.stringContaining('also that of a.obj') },
    { skipped: true },
  ]);
  expect(readFileSync(join(folder, 'out/b.glb'), 'utf8')).toBe('kept');
});

test('a side file never takes the output of its model, and a folder stands for its models', () => {
  const folder = scratchFolder({ 'in/a.mtl': 'newmtl a', 'in/a.obj': figureObj(), 'in/maps/b.obj': '' });
  expect(marrow(folder, 'rig in/a.mtl in/a.obj --out-dir out --json').reports()).toMatchObject([
    { error: expect.stringContaining('side file') },
    { output: 'out/a.glb', body: expect.any(String) },
  ]);
  const again = marrow(folder, 'rig in --out-dir out --json --skip-existing');
  expect([again.status, again.reports()]).toEqual([
    0,
    [{ file: 'in/a.obj', output: 'out/a.glb', skipped: true }],
  ]);
});

test('a name that is not UTF-8 is not said to be absent', () => {
  const folder = scratchFolder();
  writeFileSync(Buffer.from(join(folder, 'caf\xe9.obj'), 'latin1'), figureObj());
  expect(marrow(folder, 'rig . --out-dir out').stderr).toContain('not UTF-8');
});

test('a place that cannot hold the output is refused before the model is read', () => {
  const folder = scratchFolder({ 'empty.obj': '', taken: '' });
  expect(marrow(folder, 'rig empty.obj --out-dir taken/deeper').stderr).toContain(
    'a file is in the place of its folder',
  );
});

test('a report that cannot be written fails the command', () => {
  const line = ['-c', '"$0" "$1" --version > /dev/full', process.execPath, COMMAND];
  expect(spawnSync('sh', line, { encoding: 'utf8' })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('report cannot be written'),
  });
});

test('an output that cannot be written leaves nothing behind', () => {
  const folder = scratchFolder({ 'a.obj': figureObj(), 'out/a.glb/file': '' });
  expect(marrow(folder, 'rig a.obj --out-dir out')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('cannot be written'),
  });
  expect(readdirSync(join(folder, 'out'))).toEqual(['a.glb']);
});

test("nothing is read from outside the model's folder, even through a link", () => {
  const images = [{ uri: '../secret.png' }, { uri: 'link.png' }, { uri: 'Maps/Here.png' }];
  const folder = scratchFolder({
    'secret.png': PNG,
    'in/maps/here.png': PNG,
    'in/a.gltf': new Fixture().with({ images }).bytes(),
  });
  symlinkSync('../secret.png', join(folder, 'in/link.png'));
  expect(marrow(folder, 'rig in/a.gltf -o a.glb').stderr).toMatch(/warning: .*secret\.png.*outside/);
  expect(jsonOf(readFileSync(join(folder, 'a.glb'))).images?.length).toBe(1);
});

test('control characters never reach the terminal', () => {
  const folder = scratchFolder({ 'a\x1b[2J.obj': figureObj('mtllib \u009b31m.mtl') });
  for (const flag of ['', '--json']) {
    const { stdout, stderr } = marrow(folder, `rig a\x1b[2J.obj -o a.glb ${flag}`);
    expect(stdout + stderr).toContain('\\u009b');
    expect((stdout + stderr).replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
  }
});

test.each([
  ['', 'Give a command'],
  ['dance a.obj', 'no command "dance"'],
  ['animate a.glb -o b.glb', '--motion or --clip'],
  ['animate a.glb -o b.glb --motion walk moonwalk', '"moonwalk"'],
  ['animate a.glb -o b.glb --motion walk --take Run', '--take needs --clip'],
  ['animate a.glb -o b.glb --motion walk --arm-spacing wide', '--arm-spacing must be'],
  ['animate a.glb -o b.glb --motion walk --twist', 'no option --twist'],
  ['rig -dash.glb -o a.glb', 'no option -d'],
  ['rig -o a.glb', 'at least one file'],
  ['rig a.obj', '--out-dir'],
  ['rig a.obj b.obj -o a.glb', 'one input'],
  ['rig a.obj -o a.usd', '.glb'],
  ['rig a.obj -o a.fbx --format vrm', '--format'],
  ['rig a.obj -o a.fbx --for maya', '--for'],
  ['rig a.obj -o a.fbx --author Ada', '--author'],
  ['rig a.obj -o a.vrm --licence mine', '--licence'],
  ['rig a.obj -o --json', '-o needs a value'],
  ['rig a.obj --out-dir x --format usd', '--format'],
  ['rig a.obj -o a.glb --tall', 'no option --tall'],
  ['rig a.obj -o a.glb --height 1.8m', '--height must be'],
  ['rig a.obj -o a.glb --fingers 6', '--fingers must be'],
  ['rig a.obj -o a.glb --rest y', '--rest must be'],
  ['rig a.obj -o a.glb --method magic', '--method must be'],
  ['rig a.obj -o a.glb --up +y --front -y', 'different axes'],
  ['rig a.obj -o a.glb --jobs 0', '--jobs'],
  ['rig a.obj -o a.glb --threads 0', '--threads'],
  ['serve --port 70000', '--port'],
])('"marrow %s" is a wrong call', (line, hint) => {
  expect(marrow(scratchFolder(), line)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(hint),
  });
});

test('--help and --version print and succeed', () => {
  expect(marrow(PROJECT, 'rig --help')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('--out-dir'),
  });
  expect(marrow(PROJECT, '--version').stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
});
