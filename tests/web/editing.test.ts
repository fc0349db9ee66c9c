import fc from 'fast-check';
import type { Character, JointEdit, Rig, Saved, Touch, Vector } from 'marrow-rig';
import { Quaternion, Vector3 } from 'three';
import { beforeAll, beforeEach, expect, test } from 'vitest';
import { rowsOf } from './support/figure.js';
import { expectValid, sharedRigger } from './support/inspect.js';
import { LIMBS, person, positionOf } from './support/person.js';
import { GEOMETRIC, largestGap, openPerson, skeletonOf, weightOn } from './support/rigged-person.js';

const KNEE = 'mixamorig:LeftLeg';
const HAND = 'mixamorig:LeftHand';
const HEAD = 'mixamorig:Head';

const rigger = sharedRigger();
const points = rowsOf(person().positions).map((xyz) => new Vector3().fromArray(xyz));
let character: Character;
let first: Rig;
beforeAll(async () => {
  ({ character, rig: first } = await openPerson(rigger));
});
beforeEach(() => character.setRig(first));

const isSame = (a: Uint8Array, b: Uint8Array) => Buffer.compare(a, b) === 0;
const edit = (...edits: JointEdit[]) => character.editJoints(edits, GEOMETRIC);
const parentOf = ({ joints }: Rig, name: string) =>
  joints[joints.find((joint) => joint.name === name)?.parent ?? -1]?.name;
const weightsOn = (rig: Rig, name: string) => points.map((_, vertex) => weightOn(rig, vertex, name));

function nearest(point: Vector): number {
  const distances = points.map((each) => each.distanceTo(new Vector3(...point)));
  return distances.indexOf(Math.min(...distances));
}

test('a moved knee is mirrored, its bones point along themselves, and the weights follow', async () => {
  const rig = await edit({ kind: 'move', joint: KNEE, position: [0.11, 0.3, 0.03], mirror: true });
  expect(positionOf(rig.joints, 'RightLeg').distanceTo(new Vector3(-0.11, 0.3, 0.03))).toBeLessThan(0.002);
  for (const [bone, next] of [
    ['LeftUpLeg', 'LeftLeg'],
    ['RightLeg', 'RightFoot'],
  ] as const) {
    const axes = new Quaternion().fromArray(
      rig.joints.find(({ name }) => name.endsWith(bone))?.rotation ?? [],
    );
    const along = positionOf(rig.joints, next).sub(positionOf(rig.joints, bone)).normalize();
    expect(new Vector3(0, 1, 0).applyQuaternion(axes).distanceTo(along)).toBeLessThan(1e-5);
    expect(new Vector3(0, 0, 1).applyQuaternion(axes).z).toBeGreaterThan(0.98);
  }
  const shin = nearest([0.11, 0.39, 0.08]);
  expect(weightOn(rig, shin, KNEE)).toBeLessThan(weightOn(first, shin, KNEE) - 0.4);
});

test('on a lopsided body, the twin moves within its own limb', async () => {
  const joints = skeletonOf();
  const thigh = joints.findIndex(({ name }) => name === 'mixamorig:LeftUpLeg');
  for (const [place, position] of LIMBS.lifted.entries())
    Object.assign(joints[thigh + place] ?? {}, { position });
  const lopsided = await openPerson(rigger, person(LIMBS.level, LIMBS.lifted), joints);
  const upTheThigh = new Vector3(...LIMBS.lifted[1]).lerp(new Vector3(...LIMBS.lifted[0]), 0.2).toArray();
  const moved = await lopsided.character.previewJoints([
    { kind: 'move', joint: KNEE, position: upTheThigh, mirror: true },
  ]);
  expect(positionOf(moved, 'RightLeg').distanceTo(new Vector3(-0.108, 0.584, 0.016))).toBeLessThan(0.02);
});

test('a joint is centred in its limb, or along the line of sight', async () => {
  const moved = async (position: Vector, centre: true | Vector) =>
    positionOf(await character.previewJoints([{ kind: 'move', joint: KNEE, position, centre }]), 'LeftLeg');
  expect((await moved([0.17, 0.35, 0.1], true)).distanceTo(new Vector3(0.113, 0.35, 0.013))).toBeLessThan(
    0.02,
  );
  const seen = await moved([0.13, 0.35, 0.9], [0, 0, -1]);
  expect(largestGap([seen.x, seen.y], [0.13, 0.35])).toBeLessThan(1e-5);
  expect(Math.abs(seen.z - 0.013)).toBeLessThan(0.012);
  expect((await moved([0.6, 0.35, 0.9], [0, 0, -1])).z).toBeCloseTo(0.9);
});

test('joints are added, inserted, reparented and deleted, on both sides', async () => {
  const added = await edit(
    { kind: 'add', parent: HEAD, name: 'ear', position: [0.08, 1.7, 0], mirror: true },
    {
      kind: 'add',
      parent: KNEE,
      child: 'mixamorig:LeftFoot',
      name: 'shin',
      position: [0.115, 0.3, 0.01],
      mirror: true,
    },
  );
  expect(positionOf(added.joints, 'ear_R').x).toBeCloseTo(-0.08);
  expect(parentOf(added, 'mixamorig:RightFoot')).toBe('shin_R');
  expect(weightOn(added, nearest([0.115, 0.2, 0.07]), 'shin_L')).toBeGreaterThan(0.5);
  expect(
    parentOf(await edit({ kind: 'reparent', joint: 'ear_L', parent: HAND, mirror: true }), 'ear_R'),
  ).toBe('mixamorig:RightHand');
  const restored = await edit(
    { kind: 'delete', joint: 'shin_R', mirror: true },
    { kind: 'delete', joint: 'ear_L', mirror: true },
  );
  const outline = (rig: Rig) => rig.joints.map(({ name }) => `${name} on ${parentOf(rig, name)}`).sort();
  expect(outline(restored)).toEqual(outline(first));
  const armless = await edit({ kind: 'delete', joint: 'mixamorig:LeftArm', children: true });
  expect(armless.joints).toHaveLength(first.joints.length - 4);
});

test('a pin takes a whole part, and outlives a rename, a reweight and its joint', async () => {
  const skull = points.flatMap((point, vertex) => (point.y > 1.66 ? [vertex] : []));
  const holds = (rig: Rig, name: string) => skull.every((vertex) => weightOn(rig, vertex, name) === 1);
  const pinned = await character.touchWeights([{ kind: 'pin', joint: HAND, point: [0, 1.8, 0.01] }]);
  expect(holds(pinned, HAND)).toBe(true);
  expect(weightOn(pinned, nearest([0, 1.5, 0.05]), HAND)).toBe(0);
  const renamed = await edit({ kind: 'rename', joint: HAND, name: '<b>paw</b> "左"' });
  expect(renamed.skinWeights).toEqual(pinned.skinWeights);
  expect(holds(await character.reweight(renamed.joints, GEOMETRIC), '<b>paw</b> "左"')).toBe(true);
  expect(holds(await edit({ kind: 'delete', joint: '<b>paw</b> "左"' }), 'mixamorig:LeftForeArm')).toBe(true);
});

test('a pin is mirrored only onto a twin part', async () => {
  const hat = await character.touchWeights([
    { kind: 'pin', joint: HAND, point: [0, 1.8, 0.01], mirror: true },
  ]);
  expect(weightOn(hat, nearest([0, 1.8, 0]), HAND)).toBe(1);
  const shin = points[nearest([0.1, 0.3, 0.08])] as Vector3;
  const boots = await character.touchWeights([
    { kind: 'pin', joint: HAND, point: shin.toArray(), mirror: true },
  ]);
  expect(weightOn(boots, nearest([-shin.x, shin.y, shin.z]), 'mixamorig:RightHand')).toBe(1);
});

test('paint fades to its radius, stays on its own surface, and is made again after a reweight', async () => {
  const inside = nearest([0.035, 0.7, 0]);
  const brush = { joint: HEAD, points: [(points[inside] as Vector3).toArray()], radius: 0.12 };
  const painted = await character.touchWeights([{ kind: 'paint', ...brush, strength: 0.8 }]);
  const weights = weightsOn(painted, HEAD);
  expect(weights[inside]).toBeCloseTo(0.8);
  const touched = points.filter(({ y }, vertex) => y < 1 && Number(weights[vertex]) > 0);
  expect(touched.length).toBeGreaterThan(10);
  expect(touched.every((point) => point.x > 0 && point.distanceTo(points[inside] as Vector3) < 0.12)).toBe(
    true,
  );
  expect((await edit()).skinWeights).toEqual(painted.skinWeights);

  const erased = await character.touchWeights([{ kind: 'paint', ...brush, strength: -1 }]);
  expect(weightOn(erased, inside, HEAD)).toBe(0);
  const through = await character.touchWeights([{ kind: 'paint', ...brush, strength: 1, through: true }]);
  expect(weightOn(through, nearest([-0.035, 0.7, 0]), HEAD)).toBeGreaterThan(0.1);
});

test('a mirrored stroke paints the twin joint, and smoothing softens an edge', async () => {
  const spot = (side: number) => nearest([0.105 * side, 0.7, 0.09]);
  const point = (points[spot(1)] as Vector3).toArray();
  const pinned = await character.touchWeights([
    { kind: 'pin', joint: HAND, point, radius: 0.05, mirror: true },
  ]);
  expect(weightOn(pinned, spot(-1), 'mixamorig:RightHand')).toBe(1);
  const smoothed = await character.touchWeights([
    { kind: 'smooth', points: [point], radius: 0.15, strength: 1 },
  ]);
  const partial = (rig: Rig) =>
    weightsOn(rig, HAND).filter((weight, at) => Number(points[at]?.y) < 1 && weight > 0.05 && weight < 0.95);
  expect(partial(pinned)).toHaveLength(0);
  expect(partial(smoothed).length).toBeGreaterThan(5);
});

test('any touches keep the weights sound and the seams shut', async () => {
  const onSurface = fc.constantFrom(...points.map((point) => point.toArray()));
  const touch = fc.record({
    kind: fc.constantFrom('pin', 'paint', 'smooth'),
    joint: fc.constantFrom(...first.joints.filter(({ deforms }) => deforms).map(({ name }) => name)),
    point: onSurface,
    points: fc.array(onSurface, { minLength: 1, maxLength: 3 }),
    radius: fc.double({ min: 0.01, max: 0.6, noNaN: true }),
    strength: fc.constantFrom(-1, -0.3, 0, 0.2, 0.6, 1),
    mirror: fc.boolean(),
    through: fc.boolean(),
  });
  const touches = fc
    .sample(touch, { seed: 6, numRuns: 40 })
    .filter(({ kind, strength }) => kind !== 'smooth' || strength >= 0);
  const rig = await character.touchWeights(touches as Touch[]);
  expect(largestGap(rig.skinWeights, first.skinWeights)).toBeGreaterThan(0.3);
  const byPlace = new Map<string, string>();
  const [joints, amounts] = [rowsOf(rig.skinIndices, 4), rowsOf(rig.skinWeights, 4)];
  const split = points.filter((point, vertex) => {
    const [place, weights] = [point.toArray().join(), `${joints[vertex]} ${amounts[vertex]}`];
    if (!byPlace.has(place)) byPlace.set(place, weights);
    return byPlace.get(place) !== weights;
  });
  expect(byPlace.size).toBeLessThan(points.length);
  expect(split).toEqual([]);
  await expectValid(await character.export());
});

test('any edits leave one sound tree, or are refused', async () => {
  const name = fc.constantFrom(...first.joints.map((joint) => joint.name), 'new', 'new_L');
  const coordinate = fc.constantFrom(0, 0.11, -0.19, 0.5, 1.42);
  const anyEdit = fc.record({
    kind: fc.constantFrom('move', 'add', 'delete', 'rename', 'reparent'),
    joint: name,
    parent: name,
    name: fc.constantFrom('new', 'other', HEAD),
    position: fc.tuple(coordinate, coordinate, coordinate),
    mirror: fc.boolean(),
    centre: fc.boolean(),
    children: fc.boolean(),
  });
  let accepted = 0;
  for (const edits of fc.sample(fc.array(anyEdit, { minLength: 1, maxLength: 4 }), {
    seed: 6,
    numRuns: 150,
  })) {
    const joints = await character.previewJoints(edits as JointEdit[]).catch((error) => {
      expect(error.code).toBe('INVALID_ARGUMENT');
    });
    if (!joints) continue;
    accepted++;
    expect(new Set(joints.map((joint) => joint.name)).size).toBe(joints.length);
    expect(joints.every(({ parent }, at) => parent < at && (parent === -1) === (at === 0))).toBe(true);
    expect(
      joints.every(
        ({ position, rotation }) =>
          position.every(Number.isFinite) && Math.abs(Math.hypot(...rotation) - 1) < 1e-5,
      ),
    ).toBe(true);
  }
  expect(accepted).toBeGreaterThan(50);
});

test('a refused edit says why, and changes nothing', async () => {
  const before = await character.export();
  const refused = (result: Promise<unknown>, words: string) =>
    expect(result).rejects.toMatchObject({
      code: 'INVALID_ARGUMENT',
      message: expect.stringContaining(words),
    });
  await refused(edit({ kind: 'delete', joint: KNEE }, { kind: 'delete', joint: KNEE }), 'no joint named');
  await refused(edit({ kind: 'rename', joint: KNEE, name: HEAD }), 'already a joint');
  await refused(edit({ kind: 'reparent', joint: KNEE, parent: 'mixamorig:LeftFoot' }), 'which it carries');
  await refused(edit({ kind: 'delete', joint: 'mixamorig:Hips' }), 'root');
  await refused(edit({ kind: 'move', joint: KNEE } as JointEdit), 'edits[0].position');
  await refused(
    character.touchWeights([{ kind: 'pin', joint: 'mixamorig:HeadTop_End', point: [0, 0, 0] }]),
    'holds no weight',
  );
  await refused(
    character.touchWeights([{ kind: 'smooth', points: [[0, 0, 0]], radius: 0, strength: 1 }]),
    'radius',
  );
  await refused(character.setRig({ ...first, skinWeights: first.skinWeights.slice(4) }), 'do not fit');
  await refused(character.setRig({ ...first, joints: first.joints.slice(0, 3) }), 'do not fit');
  await refused(character.setRig({} as Rig), 'incomplete');
  expect(isSame(await character.export(), before)).toBe(true);
});

test('setRig takes a rig that version 0.1.0 made', async () => {
  const before = await character.export();
  const reopened = await rigger.open(before);
  const saved = (await reopened.saved()) as Saved;
  const renamed = [{ kind: 'rename', joint: 'mixamorig:Head', name: 'skull' }] as const;
  await reopened.setRig(saved.rig);
  for (const [owner, rig, flags] of [
    [character, first, { own: false }],
    [reopened, saved.rig, { own: true, resumed: true }],
    [reopened, await reopened.editJoints(renamed), { own: false, wasOwn: true, resumed: true }],
  ] as const) {
    const { origin, edited, ...basis } = rig.basis;
    await owner.setRig({ ...rig, basis: { ...basis, ...flags } } as unknown as Rig);
    expect((await owner.setCorrectives(false)).basis).toEqual(rig.basis);
  }
});

test('setRig undoes and redoes in turn, also on a model opened afresh', async () => {
  const upright = await character.rig({ ...GEOMETRIC, height: 3, correctives: true });
  const before = await character.export();
  const edited = await edit({
    kind: 'delete',
    joint: upright.joints[upright.limbs[0]?.middle ?? 0]?.name ?? '',
  });
  const after = await character.export();
  expect(isSame(after, before)).toBe(false);
  const [, undone, , redone] = await Promise.all([
    character.setRig(upright),
    character.export(),
    character.setRig(edited),
    character.export(),
  ]);
  expect([isSame(undone, before), isSame(redone, after)]).toEqual([true, true]);
  const reopened = await rigger.open(person());
  await reopened.setRig(structuredClone(edited));
  expect(isSame(await reopened.export(), after)).toBe(true);
});
