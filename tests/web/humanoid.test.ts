import { Vector3 } from 'three';
import { expect, test } from 'vitest';
import { rowsOf } from './support/figure.js';
import { expectValid, jsonOf, read, sharedRigger } from './support/inspect.js';
import { LIMBS, person, positionOf } from './support/person.js';

const rigger = sharedRigger();
const POSED = person(LIMBS.bent, LIMBS.lifted);

const pointsOf = (xyz: ArrayLike<number> = []) => rowsOf(xyz).map((row) => new Vector3().fromArray(row));

test.each([
  ['t', [1, 0, 0]],
  ['a', [1, -1, 0]],
] as const)(
  'rest %s straightens the limbs of the skeleton and of the written mesh',
  async (rest, [x, y, z]) => {
    const { glb, rig } = await rigger.rig(POSED, { rest });
    await expectValid(glb);
    const span = (from: string, to: string) => positionOf(rig.joints, to).sub(positionOf(rig.joints, from));
    expect(span('LeftArm', 'LeftHand').angleTo(new Vector3(x, y, z))).toBeLessThan(0.15);
    expect(span('LeftUpLeg', 'LeftFoot').angleTo(new Vector3(0, -1, 0))).toBeLessThan(0.2);

    const primitive = (await read(glb)).getRoot().listMeshes()[0]?.listPrimitives()[0];
    expect(primitive?.getAttribute('POSITION')?.getArray()).toEqual(rig.positions);
    const points = pointsOf(rig.positions);
    expect(Math.max(...points.map((point) => point.x))).toBeGreaterThan(0.62);
    const lowest = (side: number) =>
      Math.min(...points.filter((point) => point.x * side > 0).map((point) => point.y));
    expect(Math.min(lowest(1), lowest(-1))).toBeCloseTo(0, 1);
    expect(Math.abs(lowest(1) - lowest(-1))).toBeLessThan(0.08);
  },
);

test.each([
  [
    'mixamo',
    ['mixamorig:Hips', 'mixamorig:LeftForeArm', 'mixamorig:RightHandThumb3', 'mixamorig:LeftArmTwist'],
  ],
  ['unreal', ['root', 'pelvis', 'lowerarm_l', 'thumb_03_r', 'upperarm_twist_01_l']],
  ['vrm', ['hips', 'leftLowerArm', 'rightThumbDistal', 'leftUpperArmTwist']],
] as const)('%s names reach the file', async (names, expected) => {
  const { glb, rig } = await rigger.rig(POSED, { names, fingers: 5, twist: true });
  await expectValid(glb);
  expect(jsonOf(glb).nodes?.map(({ name }) => name)).toEqual(expect.arrayContaining([...expected]));
  expect(rig.twists).toHaveLength(6);
  expect(rig.positions).toBeUndefined();
});

test('fingers sets how many each hand has', async () => {
  for (const fingers of [0, 3] as const) {
    const { rig } = await rigger.rig(POSED, { fingers });
    expect(rig.joints.filter(({ name }) => /LeftHand[A-Za-z]+1$/.test(name))).toHaveLength(fingers);
  }
});

test('with twist bones a turned wrist keeps its girth, after reweighting too', async () => {
  const body = person(LIMBS.tube);
  const character = await rigger.open(body);
  const girth = (point: Vector3) => Math.hypot(point.y - 1.42, point.z);
  async function pinch(): Promise<number> {
    const posed = pointsOf(await character.pose({ hand_l: [0, Math.sin(1.2), 0, Math.cos(1.2)] }));
    // Each ring of the wrist, by its widest span.
    const rings = new Map<string, number[]>();
    const plain = pointsOf(body.positions);
    for (const [vertex, point] of plain.entries()) {
      if (point.x < 0.6 || point.x > 0.8 || girth(point) < 0.025) continue;
      const key = point.x.toFixed(2);
      rings.set(key, [...(rings.get(key) ?? []), vertex]);
    }
    const spread = (points: Vector3[], ring: number[]) =>
      Math.max(...ring.flatMap((a) => ring.map((b) => Number(points[a]?.distanceTo(points[b] as Vector3)))));
    const full = [...rings.values()].filter((ring) => ring.length > 8);
    return Math.min(...full.map((ring) => spread(posed, ring) / spread(plain, ring)));
  }

  await character.rig({ names: 'unreal' });
  const without = await pinch();
  const { joints } = await character.rig({ names: 'unreal', twist: true });
  const withTwist = await pinch();
  expect(withTwist).toBeGreaterThan(0.75);
  expect(1 - withTwist).toBeLessThan(0.7 * (1 - without));
  await character.reweight(joints);
  expect(await pinch()).toBeCloseTo(withTwist, 1);

  const forearm = joints.findIndex(({ name }) => name === 'lowerarm_l');
  expect(joints.filter(({ parent }) => parent === forearm).map(({ name }) => name)).toEqual([
    'hand_l',
    'lowerarm_twist_01_l',
  ]);
  character.dispose();
});

test('`rig` for a preset stands a model in centimetres on the origin, in metres', async () => {
  const { positions, indices } = POSED;
  const model = { positions: Array.from(positions, (value) => 100 * value + 500), indices };
  const { rig, bytes, format } = await rigger.rig(model, {
    for: 'unreal',
    up: '+y',
    front: '+z',
    body: 'humanoid',
  });
  expect(format).toBe('fbx');
  expect(rig.report.warnings).toContainEqual(expect.stringContaining('scaled by 0.01'));
  const reopened = await (await rigger.open(bytes)).saved();
  for (const joints of [rig.joints, reopened?.rig.joints ?? []]) {
    expect(positionOf(joints, 'root').length()).toBeLessThan(1e-4);
    expect(positionOf(joints, 'neck_02').y).toBeCloseTo(1.55, 0.5);
  }
});
