import type { Pose, Vector } from 'marrow-rig';
import { Vector3 } from 'three';
import { beforeAll, expect, test } from 'vitest';
import { rowsOf } from './support/figure.js';
import { sharedRigger } from './support/inspect.js';
import { LIMBS, person } from './support/person.js';
import {
  GEOMETRIC,
  largestGap,
  openPerson,
  REST,
  type RiggedPerson,
  skeletonOf,
  turn,
} from './support/rigged-person.js';

const rigger = sharedRigger();
const { positions, indices } = person();
let opened: RiggedPerson;
beforeAll(async () => {
  opened = await openPerson(rigger);
});

/** Where a pose takes the middle of the vertices near a point. */
async function carried(pose: Pose, point: Vector): Promise<Vector3> {
  const posed = rowsOf(await opened.character.pose(pose));
  const near = rowsOf(positions).flatMap((rest, vertex) =>
    new Vector3().fromArray(rest).distanceTo(new Vector3(...point)) < 0.07 ? [posed[vertex] ?? []] : [],
  );
  return near
    .reduce((sum, xyz) => sum.add(new Vector3().fromArray(xyz)), new Vector3())
    .divideScalar(near.length);
}

test('a rig lists its limbs, with the joints to drag', () => {
  const { limbs, trunk, joints } = opened.rig;
  const name = (joint: number) => joints[joint]?.name.replace('mixamorig:', '');
  expect(
    limbs.map(({ kind, side, twin, middle, end }) => [kind, side, twin, name(middle), name(end)]),
  ).toEqual([
    ['leg', 'left', 1, 'LeftLeg', 'LeftFoot'],
    ['leg', 'right', 0, 'RightLeg', 'RightFoot'],
    ['arm', 'left', 3, 'LeftForeArm', 'LeftHand'],
    ['arm', 'right', 2, 'RightForeArm', 'RightHand'],
  ]);
  expect([trunk.hips, ...trunk.spine, ...trunk.neck, trunk.head].map(name)).toEqual([
    'Hips',
    'Spine',
    'Spine2',
    'Neck',
    'Head',
  ]);
});

test('a hand reaches its target, and mirroring gives it to the other hand', async () => {
  const { character } = opened;
  const wrist = LIMBS.level[2];
  const reaching = await character.reach(
    { ...REST, shapes: { smile: 1 } },
    'mixamorig:LeftHand',
    [0.25, 1.3, 0.35],
  );
  expect(reaching.shapes).toEqual({ smile: 1 });
  expect((await carried(reaching, wrist)).distanceTo(new Vector3(0.25, 1.3, 0.35))).toBeLessThan(0.015);

  const flipped = await character.mirrorPose(reaching);
  expect(Object.keys(flipped.rotations)).toEqual(['mixamorig:RightArm', 'mixamorig:RightForeArm']);
  const both = await character.mirrorPose(reaching, { from: 'left' });
  expect((await carried(both, wrist)).x).toBeCloseTo(0.25, 1);
  expect((await carried(both, [-0.73, 1.42, 0])).distanceTo(new Vector3(-0.25, 1.3, 0.35))).toBeLessThan(
    0.015,
  );
});

test('dragging the hips down makes a crouch, unless the feet are set free', async () => {
  const { character } = opened;
  const toes = LIMBS.standing[3];
  const standing = await carried(REST, toes);
  const crouch = await character.reach(REST, 'mixamorig:Hips', [0, 0.7, 0]);
  expect(crouch.offset?.[1]).toBeCloseTo(-0.28);
  expect((await carried(crouch, toes)).distanceTo(standing)).toBeLessThan(0.005);
  const sunk = await character.reach(REST, 'mixamorig:Hips', [0, 0.7, 0], { plantFeet: false });
  expect((await carried(sunk, toes)).y).toBeCloseTo(standing.y - 0.28);
  expect(
    largestGap(await character.pose(await character.plantFeet(sunk)), await character.pose(crouch)),
  ).toBeLessThan(1e-4);
});

test('a knee that is turned backward is straightened, and the head turns to look', async () => {
  const { character } = opened;
  const knee = async (degrees: number) =>
    (await character.limit({ rotations: { 'mixamorig:LeftLeg': turn([1, 0, 0], degrees) } })).rotations[
      'mixamorig:LeftLeg'
    ]?.[0];
  expect(await knee(-90)).toBeCloseTo(-Math.SQRT1_2);
  expect(await knee(60)).toBeCloseTo(0.047, 2);
  const looking = await character.lookAt(REST, [5, 1.6, 5]);
  expect(looking.rotations['mixamorig:Head']?.[1]).toBeCloseTo(turn([0, 1, 0], 22.5)[1]);
});

test('a complete pose has its twist bones turned, once', async () => {
  const joints = skeletonOf();
  const parent = joints.findIndex(({ name }) => name === 'mixamorig:LeftForeArm');
  const rotation = joints[parent]?.rotation ?? [0, 0, 0, 1];
  joints.push({
    name: 'mixamorig:LeftForeArmTwist',
    parent,
    position: [0.6, 1.42, -0.005],
    rotation,
    deforms: true,
  });
  const { character } = await openPerson(rigger, person(), joints);
  const rotations = { 'mixamorig:LeftHand': turn([0, 1, 0], 80) };
  const complete = await character.completePose(await character.completePose({ rotations }));
  expect(complete.rotations['mixamorig:LeftForeArmTwist']?.[1]).toBeCloseTo(turn([0, 1, 0], 40)[1]);
  expect(largestGap(await character.pose(complete), await character.pose(rotations))).toBeLessThan(1e-6);

  const move = { kind: 'move', joint: 'mixamorig:LeftHand', position: [0.47, 1.42, 0.3] } as const;
  const moved = await character.previewJoints([{ ...move, position: [...move.position] }]);
  expect(largestGap(moved.at(-1)?.position ?? [], [0.47, 1.42, 0.145])).toBeLessThan(1e-5);
});

function volumeOf(xyz: ArrayLike<number>, corners: ArrayLike<number>): number {
  const at = (vertex: number) => new Vector3().fromArray(xyz, 3 * vertex);
  return rowsOf(corners).reduce((sum, [a = 0, b = 0, c = 0]) => sum + at(a).dot(at(b).cross(at(c))) / 6, 0);
}

test.each([90, 120])(
  'correctives give back most of the volume lost at a %i-degree elbow',
  async (degrees) => {
    const tube = person(LIMBS.tube);
    const { character } = await openPerson(rigger, tube);
    const bent = { 'mixamorig:LeftForeArm': turn([0, 0, 1], degrees) };
    const loss = async () =>
      volumeOf(tube.positions, tube.indices) - volumeOf(await character.pose(bent), tube.indices);
    const plain = await loss();
    // A tenth of a ball as thick as the arm.
    expect(plain).toBeGreaterThan(5e-5);
    await character.setCorrectives(true);
    expect(Math.abs(await loss())).toBeLessThan(plain / 2);
    expect(largestGap(await character.pose(REST), tube.positions)).toBeLessThan(1e-6);
  },
);

test('correctives cover knees, elbows and shoulders, and follow edits until they are turned off', async () => {
  const character = await rigger.open({ positions, indices });
  const { correctives } = await character.reweight(skeletonOf(), { ...GEOMETRIC, correctives: true });
  expect(
    correctives.map(({ joint }) => joint.replace('mixamorig:', '')).filter((name) => name.startsWith('Left')),
  ).toEqual(['LeftLeg', 'LeftForeArm', 'LeftArm', 'LeftArm']);
  const edited = await character.editJoints(
    [{ kind: 'move', joint: 'mixamorig:LeftLeg', position: [0.11, 0.6, 0.02] }],
    GEOMETRIC,
  );
  expect(edited.correctives).toHaveLength(correctives.length);
  expect(edited.correctives[0]?.vertices).not.toEqual(correctives[0]?.vertices);
  const crouch = await character.reach(REST, 'mixamorig:Hips', [0, 0.6, 0]);
  expect(Object.keys(crouch.shapes ?? {})).toEqual(edited.correctives.slice(0, 2).map(({ name }) => name));
  await character.setCorrectives(false);
  expect((await character.completePose(crouch)).shapes).toBeUndefined();
});

test('wrong arguments are refused by name, and a joint that is gone is passed over', async () => {
  const { character } = opened;
  const refused = (result: Promise<unknown>, words: string) =>
    expect(result).rejects.toMatchObject({
      code: 'INVALID_ARGUMENT',
      message: expect.stringContaining(words),
    });
  await refused(character.reach(REST, 'Elbow', [0, 0, 0]), 'no joint named Elbow');
  await refused(character.reach(REST, 'mixamorig:Head', [0, Number.NaN, 0]), 'target');
  await refused(character.limit({} as Pose), 'needs rotations');
  await refused(character.mirrorPose(REST, { from: 'up' as 'left' }), 'from');
  expect(await character.limit({ rotations: { gone: turn([1, 0, 0], 30) } })).toEqual(REST);
  await expect((await rigger.open({ positions, indices })).limit(REST)).rejects.toMatchObject({
    code: 'NO_RIG',
  });
});
