import type { Joint } from 'marrow-rig';
import { expect, test } from 'vitest';
import { beast } from './support/beast.js';
import { expectValid, sharedRigger } from './support/inspect.js';
import { person, positionOf } from './support/person.js';

const rigger = sharedRigger();
const namesOf = (joints: Joint[]) => joints.map(({ name }) => name);

test('a creature gets a named, mirrored rig, which its seed and detail decide', async () => {
  const character = await rigger.open(beast());
  const rig = await character.rig({ method: 'tokens' });
  await expectValid(await character.export());
  expect(rig.report).toMatchObject({ body: 'creature', plan: 'quadruped', backend: 'wasm' });
  const names = namesOf(rig.joints);
  expect(names).toEqual(expect.arrayContaining(['root', 'head', 'tail_1', 'leg1_1_L', 'leg2_1_R']));
  for (const name of names.filter((each) => each.endsWith('_L'))) {
    const [left, right] = [positionOf(rig.joints, name), positionOf(rig.joints, name.replace(/L$/, 'R'))];
    expect(left.x).toBeGreaterThan(0);
    expect(left.distanceTo(right.setX(-right.x))).toBeLessThan(0.01);
  }
  const feet = rig.limbs.filter(({ kind }) => kind === 'leg').map(({ end }) => rig.joints[end]?.position[1]);
  expect(feet).toHaveLength(4);
  for (const height of feet) expect(height).toBeLessThan(0.3);

  const again = await character.rig({ method: 'tokens', seed: 0 });
  expect([again.joints, again.skinWeights]).toEqual([rig.joints, rig.skinWeights]);
  expect(rig.alternatives[0]).not.toEqual(rig.joints);
  expect((await character.rig({ detail: -1 })).joints.length).toBeLessThan(rig.joints.length - 4);
});

test('the other samples follow a model that is stood upright, and can be taken', async () => {
  const character = await rigger.open(beast());
  const { alternatives } = await character.rig({ method: 'tokens', height: 100, seed: 7 });
  expect(alternatives).toHaveLength(3);
  for (const joints of alternatives) expect(positionOf(joints, 'root').y).toBeGreaterThan(40);
  const taken = await character.reweight(alternatives[0] ?? [], { method: 'geometric' });
  expect(taken.joints).toMatchObject(
    (alternatives[0] ?? []).map(({ name, position }) => ({ name, position })),
  );
});

test('tokens rig a humanoid too, and say what they cannot do', async () => {
  const { rig } = await rigger.rig(person(), { method: 'tokens', rest: 't' });
  expect(rig.report).toMatchObject({ body: 'humanoid', plan: 'biped' });
  expect(namesOf(rig.joints)).toEqual(expect.arrayContaining(['head', 'arm1_2_L', 'leg1_2_R']));
  expect(rig.report.warnings.join()).toMatch(/`rest` was ignored: the token method/);
});

test('detail is checked, and reported where it has no say', async () => {
  await expect(rigger.rig(beast(), { detail: 2 })).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
  const { rig } = await rigger.rig(beast(), { detail: 1, method: 'geometric' });
  expect(rig.alternatives).toEqual([]);
  expect(rig.report.warnings.join()).toMatch(/`detail` was ignored/);
});
