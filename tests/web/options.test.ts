import { createRigger, OPTIONS, RIG_DEFAULTS } from 'marrow-rig';
import { afterAll, expect, test } from 'vitest';
import { marrow } from './support/command.js';
import { FIGURE } from './support/figure.js';
import { captures, textOf } from './support/project.js';
import { PROJECT } from './support/scratch.js';

const rigger = createRigger();
afterAll(() => rigger.dispose());

const refusal = (message: string) => ({
  code: 'INVALID_ARGUMENT',
  message: expect.stringContaining(message),
});

test('every verb refuses an unknown option by name', async () => {
  const character = await rigger.open(FIGURE);
  const rig = await character.rig({ method: 'geometric' });
  const [pose, point] = [{ rotations: {} }, [0, 1, 0]];
  const clip = await character.motion('idle');
  const argumentsOf: Record<string, unknown[]> = {
    reweight: [rig.joints],
    pose: [pose],
    reach: [pose, rig.joints[0]?.name, point],
    lookAt: [pose, point],
    limit: [pose],
    plantFeet: [pose, pose],
    mirrorPose: [pose],
    completePose: [pose],
    completeClip: [clip],
    previewJoints: [[]],
    editJoints: [[]],
    touchWeights: [[]],
    previewTouches: [[]],
    select: [{ points: [point] }],
    revise: [{ keep: 'weights' }],
    carry: [rig, {}],
    setCorrectives: [false],
    setBoneMap: [{}],
    setRig: [rig],
    motion: ['idle'],
    splitClips: [new Uint8Array(1)],
    retarget: [new Uint8Array(1)],
    clipFromPoses: ['still', [{ time: 0, pose }]],
    followVideo: [{ frames: [] }],
  };
  for (const object of [character, rigger]) {
    const verbs = Object.entries(object).filter(
      ([name, verb]) => typeof verb === 'function' && name !== 'dispose',
    );
    expect(verbs.map(([name]) => name)).toContain('rig');
    for (const [name, verb] of verbs) {
      const given = object === rigger ? [FIGURE] : (argumentsOf[name] ?? []);
      await expect(verb(...given, { fromat: 'fbx' })).rejects.toMatchObject(
        refusal(`\`${name}\` has no option \`fromat\``),
      );
    }
  }
  expect(() => createRigger({ thread: 1 } as object)).toThrow('has no option `thread`');
});

test("another verb's option and a wrong value are refused, and an undefined one is absent", async () => {
  const character = await rigger.open(FIGURE);
  await expect(character.export({ twist: true } as object)).rejects.toMatchObject(
    refusal('It takes `format`, `for`'),
  );
  await expect(character.rig({ twist: 1 } as object)).rejects.toMatchObject(
    refusal('`twist` must be true or false, not 1.'),
  );
  await expect(character.rig({ height: 2, upright: false })).rejects.toMatchObject(
    refusal('`height` needs `upright`'),
  );
  const rig = await character.rig({ method: 'geometric', influences: undefined, ...{ format: undefined } });
  expect(rig.influences).toBe(RIG_DEFAULTS.influences);
});

test('the manual gives every flag that the help does', () => {
  const flagsIn = (text: string) => new Set(captures(text, /(--[a-z-]+)/g));
  const help = marrow(PROJECT, '--help').stdout;
  const manual = flagsIn(textOf('docs/command-line.md'));
  expect(help).toContain(`${OPTIONS.influences.help} One of 4, 8. Default: 4.`);
  expect([...flagsIn(help)].filter((flag) => !manual.has(flag))).toEqual([]);
});
