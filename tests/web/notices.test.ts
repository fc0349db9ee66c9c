import { describeNotice, NOTICE_CODES, type Notice, type Vector } from 'marrow-rig';
import { expect, test, vi } from 'vitest';
import type { Batch } from '../../web/cli/arguments.ts';
import { type Outcome, printOutcome } from '../../web/cli/outcome.ts';
import { marrow } from './support/command.js';
import { FIGURE, figureObj } from './support/figure.js';
import { heroSkeleton } from './support/hero.js';
import { sharedRigger } from './support/inspect.js';
import { LIMBS, person } from './support/person.js';
import { captures, filesIn, textOf } from './support/project.js';
import { GEOMETRIC, skeletonOf } from './support/rigged-person.js';
import { scratchFolder } from './support/scratch.js';

const rigger = sharedRigger();
const IGNORED: Notice = {
  code: 'OPTIONS_IGNORED',
  joints: [],
  values: { options: ['rest', 'twist'], reason: 'creature' },
};
const ignored = (names: string) =>
  `The options ${names} were ignored: a creature does not have the standard humanoid skeleton.`;

test('one notice is worded for the library, for the command and for any other interface', async () => {
  const { report } = (await rigger.rig(FIGURE, { ...GEOMETRIC, body: 'creature', rest: 't', twist: true }))
    .rig;
  expect(report.notices).toContainEqual(IGNORED);
  expect(report.warnings).toContain(ignored('`rest` and `twist`'));
  expect(report.warnings).toEqual(report.notices.map((notice) => describeNotice(notice)));
  expect(describeNotice(IGNORED, (name) => name.toUpperCase())).toBe(ignored('REST and TWIST'));

  // A file's name is the user's text, however much it looks like an option.
  const folder = scratchFolder({ 'a.obj': figureObj('mtllib `twist`.mtl') });
  const [line] = marrow(
    folder,
    'rig a.obj -o a.glb --json --method geometric --body creature --rest t --twist',
  ).reports();
  const missing = {
    code: 'SIDE_FILE_MISSING',
    values: { role: 'material file', file: '`twist`.mtl', reason: 'absent' },
  };
  expect(line.notices).toEqual(expect.arrayContaining([IGNORED, { ...missing, joints: [] }]));
  expect(line.warnings).toEqual(
    expect.arrayContaining([ignored('--rest and --twist'), expect.stringContaining('"`twist`.mtl"')]),
  );
});

test("the core's errors name a verb as each interface does", async () => {
  const error = await rigger.skin(FIGURE).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: 'NO_SKELETON', message: expect.stringContaining('Use `rig` to fit') });
  expect(error.describe(() => 'Rig it')).toContain('Use Rig it to fit');
  expect(marrow(scratchFolder({ 'a.obj': figureObj() }), 'skin a.obj -o a.glb').stderr).toContain(
    'Use `marrow rig` to fit',
  );
});

test("a flaw's notice names its joints, through a rename, a preset and a saved file", async () => {
  const character = await rigger.open(person());
  const position: Vector = [0.47, 1.42, 0.2];
  const elbow = 'mixamorig:LeftForeArm';
  await character.reweight(heroSkeleton(LIMBS.level), GEOMETRIC);
  const outside = (name: string) => ({
    code: 'JOINT_OUTSIDE',
    joints: [name],
    values: { part: 'the left forearm' },
  });
  const rig = await character.editJoints([{ kind: 'move', joint: elbow, position }], GEOMETRIC);
  expect(rig.flaws.map(({ notice }) => notice)).toContainEqual(outside(elbow));

  const reopened = async (glb: Uint8Array) => (await (await rigger.open(glb)).saved())?.rig;
  expect((await reopened(await character.export()))?.flaws).toEqual(rig.flaws);
  expect((await reopened(await character.export({ for: 'godot' })))?.report.notices).toContainEqual(
    outside('LeftLowerArm'),
  );
  const renamed = await character.editJoints([{ kind: 'rename', joint: elbow, name: 'elbow' }], GEOMETRIC);
  expect(renamed.report.notices).toContainEqual(outside('elbow'));
});

test('export gives what it warns of in both forms', async () => {
  const character = await rigger.open(person());
  await character.reweight(skeletonOf(), GEOMETRIC);
  const [warnings, notices]: [string[], Notice[]] = [[], []];
  await character.export({
    format: 'vrm',
    onWarning: (each) => warnings.push(each),
    onNotice: (each) => notices.push(each),
  });
  expect(notices).toContainEqual({ code: 'VRM_NO_AUTHOR', joints: [], values: { author: 'Unknown' } });
  expect(warnings).toEqual(notices.map((notice) => describeNotice(notice)));
});

test('every code that the core gives has a sentence, and every code is given and documented', () => {
  const CODE = /["'`]([A-Z]+(?:_[A-Z\d]+)+|RESCALED)["'`]/g;
  const codesIn = (files: string[]) => new Set(files.flatMap((file) => captures(textOf(file), CODE)));
  const ofCore = codesIn(filesIn('wasm', /\.(cpp|h)$/));
  const ofLibrary = codesIn(filesIn('web', /(?<!notices)\.ts$/));
  const errors = codesIn(['web/api/errors.ts']);
  const hasSentence = (code: string) => describeNotice({ code, joints: [], values: {} } as Notice) !== code;
  // The rest are glTF's names of attributes, a property of FBX, and JavaScript's own.
  const unknown = [...ofCore].filter(
    (code) => !errors.has(code) && !hasSentence(code) && !/_\d$|^BYTES_|_SHADER_ID$/.test(code),
  );
  expect(unknown).toEqual([]);
  expect(NOTICE_CODES.filter((code) => !ofCore.has(code) && !ofLibrary.has(code))).toEqual([]);
  const documented = captures(textOf('docs/notices.md').replace(/^(?!\| `).*/gm, ''), CODE);
  expect(documented.toSorted()).toEqual(NOTICE_CODES.toSorted());
});

test('the command prints a sentence once, however many notices give it', () => {
  const errors = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  const output = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  const outcome = { file: 'a.glb', output: 'b.glb', warnings: ['One.', 'Two.', 'One.'] };
  printOutcome({ options: {} } as Batch, outcome as Outcome);
  const lines = errors.mock.calls.flat();
  for (const spy of [errors, output]) spy.mockRestore();
  expect(lines).toEqual(['marrow: a.glb: warning: One.\n', 'marrow: a.glb: warning: Two.\n']);
});
