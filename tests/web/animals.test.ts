import type { MeshInput, Rig } from 'marrow-rig';
import { expect, test } from 'vitest';
import { beast, sittingBeast, tangle } from './support/beast.js';
import { expectValid, sharedRigger } from './support/inspect.js';
import { person, positionOf } from './support/person.js';
import { play, positionOfNode } from './support/player.js';
import { GEOMETRIC } from './support/rigged-person.js';

const rigger = sharedRigger();
const countOf = ({ limbs }: Rig, kind: string) => limbs.filter((limb) => limb.kind === kind).length;

/** Up to a millimetre, and the same wherever vertices coincide. */
function noisy({ positions, indices }: MeshInput, seed: number): MeshInput {
  return {
    positions: Float32Array.from(positions, (value) => value + 1e-3 * Math.sin(value * (9973 + seed))),
    indices,
  };
}

test('a dog gets the standard animal skeleton, mirrored, whatever noise it has', async () => {
  const { glb, rig } = await rigger.rig(beast());
  await expectValid(glb);
  expect(rig.report).toMatchObject({ body: 'creature', plan: 'quadruped', backend: 'wasm' });
  const names = rig.joints.map(({ name }) => name);
  expect(names).toEqual(
    expect.arrayContaining(['root', 'spine_3', 'neck_2', 'head', 'tail_6_end', 'leg1_4_L', 'leg2_4_end_R']),
  );
  for (const name of names.filter((each) => each.startsWith('leg') && each.endsWith('_L'))) {
    const [left, right] = [positionOf(rig.joints, name), positionOf(rig.joints, name.replace(/L$/, 'R'))];
    expect(left.x).toBeGreaterThan(0);
    expect(left.distanceTo(right.setX(-right.x))).toBeLessThan(0.01);
  }
  for (const pair of [1, 2]) expect(positionOf(rig.joints, `leg${pair}_4_end_L`).y).toBeLessThan(0.12);
  for (const seed of [1, 2, 3]) {
    const again = (await rigger.rig(noisy(beast(), seed))).rig;
    expect([again.report.plan, countOf(again, 'leg'), countOf(again, 'wing')]).toEqual(['quadruped', 4, 0]);
  }
});

test('a plan gives exactly its limbs, and is reported where it has no say', async () => {
  const character = await rigger.open(beast());
  for (const [plan, legs, wings] of [
    ['biped', 2, 0],
    ['winged-quadruped', 4, 2],
    ['hexapod', 6, 0],
    ['legless', 0, 0],
  ] as const) {
    const rig = await character.rig({ plan });
    const chains = (stem: string) =>
      rig.joints.filter(({ name }) => new RegExp(`^${stem}\\d_1(_[LR])?$`).test(name));
    expect([plan, chains('leg').length, chains('wing').length]).toEqual([plan, legs, wings]);
  }
  expect((await rigger.rig(person(), { plan: 'biped' })).rig.report.body).toBe('creature');
  expect((await character.rig({ ...GEOMETRIC, plan: 'biped' })).report.warnings.join()).toMatch(
    /`plan` was ignored/,
  );
});

test('a sitting dog stands up to walk, and for good with `rest`', async () => {
  const options = { plan: 'quadruped', up: '+y', front: '+z' } as const;
  const hipsOverShoulders = ({ joints }: Rig) =>
    positionOf(joints, 'leg2_1_L').y / positionOf(joints, 'leg1_1_L').y;
  const { glb, rig } = await rigger.rig(sittingBeast(), options);
  expect(hipsOverShoulders(rig)).toBeLessThan(0.6);
  expect(
    hipsOverShoulders((await rigger.rig(sittingBeast(), { ...options, rest: 'stand', upright: true })).rig),
  ).toBeGreaterThan(0.75);
  const { joints } = (await play((await rigger.animate(glb, { motions: ['walk'] })).glb)).at(0.3);
  const heightOf = (name: string) => positionOfNode(joints.find((joint) => joint.name === name)).y;
  expect(heightOf('leg2_1_L') / heightOf('leg1_1_L')).toBeGreaterThan(0.75);
});

test('a clear body is trusted, and a doubtful one names its doubt and offers other readings', async () => {
  const codesOf = ({ report }: Rig) => report.notices.map(({ code }) => code);
  const { rig: clear } = await rigger.rig(beast());
  expect(clear.report.confidence).toBeGreaterThan(0.7);
  expect(codesOf(clear)).not.toContain('LOW_CONFIDENCE');
  const character = await rigger.open(tangle());
  const doubtful = await character.rig();
  expect(doubtful.report.confidence).toBeLessThan(0.5);
  expect(codesOf(doubtful)).toContain('LOW_CONFIDENCE');
  const [{ body, up, front, plan } = {}] = doubtful.readings ?? [];
  expect((await character.rig({ body, up, front, plan })).report).toMatchObject({ body, up, front });
});
