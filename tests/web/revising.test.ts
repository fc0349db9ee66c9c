import fc from 'fast-check';
import type { Character, OptionsOf, Pose, Rig, Vector } from 'marrow-rig';
import { poseAt } from 'marrow-rig';
import { BoxGeometry, type BufferGeometry, Quaternion, Vector3 } from 'three';
import { beforeAll, expect, test } from 'vitest';
import { rowsOf } from './support/figure.js';
import { sharedRigger } from './support/inspect.js';
import { capsule, LIMBS, person, positionOf } from './support/person.js';
import { largestGap, weightOn } from './support/rigged-person.js';

const KNEE = 'mixamorig:LeftLeg';
const rigger = sharedRigger();
let character: Character;
let corrected: Rig;
let crouch: Pose;
let crouched: Float32Array;

beforeAll(async () => {
  character = await rigger.open(person(LIMBS.bent));
  await character.rig();
  await character.editJoints([{ kind: 'move', joint: KNEE, position: [0.11, 0.4, 0.03] }]);
  corrected = await character.touchWeights([
    { kind: 'paint', joint: KNEE, points: [[0.1, 0.75, 0.08]], radius: 0.1, strength: 1 },
  ]);
  const hips = positionOf(corrected.joints, 'Hips');
  crouch = await character.reach({ rotations: {} }, 'mixamorig:Hips', [hips.x, hips.y - 0.3, hips.z]);
  crouch = await character.reach(crouch, 'mixamorig:LeftHand', [0.3, 1.2, 0.3]);
  crouched = await character.pose(crouch);
});

/** A person with one more piece, and that piece's vertices. */
async function openWith(piece: BufferGeometry) {
  const body = person();
  const count = body.positions.length / 3;
  const added = piece.getAttribute('position');
  const opened = await rigger.open({
    positions: [...Array.from(body.positions), ...added.array],
    indices: [
      ...Array.from(body.indices),
      ...(piece.index?.array ?? []).map((vertex: number) => vertex + count),
    ],
  });
  return { opened, vertices: Uint32Array.from({ length: added.count }, (_, vertex) => count + vertex) };
}

const OPTIONS = fc.record(
  {
    names: fc.constantFrom('mixamo', 'unreal', 'vrm', 'godot', 'blender'),
    rest: fc.constantFrom('keep', 't', 'a'),
    twist: fc.boolean(),
    height: fc.constantFrom(0.5, 6),
  },
  { requiredKeys: [] },
) as fc.Arbitrary<OptionsOf<'revise'>>;

test('any chain of options, once undone, leaves the joints, the weights and the strokes as they were', () =>
  fc.assert(
    fc.asyncProperty(fc.array(OPTIONS, { minLength: 1, maxLength: 3 }), async (chain) => {
      await character.setRig(corrected);
      for (const options of chain) await character.revise({ keep: 'weights' }, options);
      const back = await character.revise({ keep: 'weights' });
      expect(back.positions).toBeUndefined();
      for (const { name, position } of corrected.joints) {
        const now = back.joints.find((joint) => joint.name === name)?.position ?? [];
        expect(largestGap(now, position), name).toBeLessThan(1e-3);
      }
      expect(back.touches).toMatchObject([
        {
          joint: KNEE,
          radius: expect.closeTo(0.1),
          points: [[0.1, 0.75, 0.08].map((at) => expect.closeTo(at))],
        },
      ]);
      const { poses } = await character.carry(corrected, { poses: [crouch] });
      expect(largestGap(await character.pose(poses[0] as Pose), crouched)).toBeLessThan(0.01);
    }),
    { seed: 22, numRuns: 8 },
  ));

test('a crouch and its clip look the same under another height, rest pose and naming', async () => {
  await character.setRig(corrected);
  const clip = await character.clipFromPoses('crouch', [{ time: 0, pose: crouch }]);
  const rig = await character.revise({ keep: 'weights' }, { height: 0.9, rest: 't', names: 'unreal' });
  const { poses, clips } = await character.carry(corrected, { poses: [crouch], clips: [clip] });
  expect(rig.touches[0]).toMatchObject({ joint: 'calf_l' });
  const heights = rowsOf(crouched).map(([, y = 0]) => y / 2);
  for (const pose of [...poses, ...clips.map((each) => poseAt(each, 0))]) {
    const posed = rowsOf(await character.pose({ rotations: pose.rotations, offset: pose.offset }));
    expect(
      largestGap(
        posed.map(([, y = 0]) => y),
        heights,
      ),
    ).toBeLessThan(0.02);
  }
});

test('new fingers and sockets keep the corrected knee and the stroke', async () => {
  await character.setRig(corrected);
  const rig = await character.revise({ keep: 'body' }, { fingers: 2, sockets: true });
  const names = rig.joints.map(({ name }) => name);
  expect(names.filter((name) => /LeftHand\w+1$/.test(name))).toHaveLength(2);
  expect(names.some((name) => name.startsWith('socket_'))).toBe(true);
  expect(positionOf(rig.joints, 'LeftLeg').distanceTo(new Vector3(0.11, 0.4, 0.03))).toBeLessThan(1e-5);
  const [vertex = 0] = await character.select({ points: [[0.1, 0.75, 0.08]], radius: 0.03 });
  expect(weightOn(rig, vertex, KNEE)).toBeCloseTo(weightOn(corrected, vertex, KNEE), 1);
  expect(weightOn(rig, vertex, KNEE)).toBeGreaterThan(0.6);
});

test('feet that are planted in two keys stay planted between them', async () => {
  await character.setRig(corrected);
  const keys = [
    { time: 0, pose: { rotations: {} } },
    { time: 1, pose: crouch },
  ];
  const { rotations, offset } = poseAt(await character.clipFromPoses('squat', keys), 0.5);
  const lowest = (positions: Float32Array) => Math.min(...rowsOf(positions).map(([, y = 0]) => y));
  const standing = lowest(await character.pose({ rotations: {} }));
  expect(lowest(await character.pose({ rotations, offset }))).toBeGreaterThan(standing - 0.005);
});

test('a preview of a stroke gives its weights, and changes nothing', async () => {
  await character.setRig(corrected);
  const touches = [
    { kind: 'smooth' as const, points: [[0.1, 0.7, 0.08] as Vector], radius: 0.2, strength: 1 },
  ];
  const { skinWeights } = await character.previewTouches(touches);
  const rig = await character.touchWeights(touches);
  expect(skinWeights).not.toEqual(corrected.skinWeights);
  expect([rig.skinWeights, rig.touches.length]).toEqual([skinWeights, 2]);
});

test('a click selects a loose piece, which becomes scenery, a prop or rigid as it is told', async () => {
  const { opened, vertices } = await openWith(
    new BoxGeometry(0.2, 0.2, 0.2, 4, 4, 4).translate(0.3, 1.1, 0.2),
  );
  const first = await opened.rig();
  expect(await opened.select({ points: [[0.3, 1.1, 0.3]] })).toEqual(vertices);
  for (const [kind, joint, holder] of [
    ['scenery', undefined, /^Scenery$/],
    ['prop', undefined, /^prop_L$/],
    ['prop', 'mixamorig:RightHand', /^prop_R$/],
    ['rigid', 'mixamorig:Head', /Head$/],
  ] as const) {
    await opened.setRig(first);
    await opened.revise({ keep: 'joints', parts: [{ kind, joint, vertices }] });
    // It outlasts a reweighting, and a file.
    await opened.editJoints([{ kind: 'move', joint: KNEE, position: [0.11, 0.45, 0.03] }]);
    const { rig } = (await (await rigger.open(await opened.export())).saved()) ?? {};
    const name = rig?.joints.find((each) => holder.test(each.name))?.name ?? '';
    expect(Math.min(...Array.from(vertices, (vertex) => weightOn(rig as Rig, vertex, name))), kind).toBe(1);
    expect(rig?.parts).toMatchObject([{ kind, vertices }]);
  }
});

test('a selection steps down from a part to smaller ones around the point', async () => {
  await character.setRig(corrected);
  const points: Vector[] = [[0.6, 1.42, 0.04]];
  const { positions } = await character.mesh();
  let selected: Uint32Array = Uint32Array.from({ length: positions.length / 3 }, (_, vertex) => vertex);
  for (let step = 0; step < 3; step++) {
    const smaller = await character.select({ points, selected, shrink: true });
    expect(smaller.length).toBeGreaterThan(0);
    expect(smaller.length).toBeLessThan(selected.length);
    expect(smaller.every((vertex) => selected.includes(vertex))).toBe(true);
    expect(Math.min(...Array.from(smaller, (vertex) => Number(positions[3 * vertex])))).toBeGreaterThan(0);
    selected = smaller;
  }
});

test('a limb is added between its root and its tip, takes its surface, and replaces one that was there', async () => {
  const { opened, vertices } = await openWith(capsule([0, 1.2, -0.1], [0.5, 1.2, -0.5], 0.04));
  const { joints } = await opened.rig({ body: 'humanoid', up: '+y', front: '+z' });
  const extras = joints.filter(({ name }) => !name.startsWith('mixamorig:')).reverse();
  await opened.editJoints(extras.map(({ name }) => ({ kind: 'delete', joint: name })));
  const rig = await opened.editJoints([
    { kind: 'limb', limb: 'wing', position: [0.05, 1.24, -0.14], end: [0.52, 1.2, -0.52], mirror: true },
  ]);
  expect(rig.limbs.filter(({ kind }) => kind === 'wing')).toMatchObject([{ side: 'left', twin: -1 }]);
  expect(positionOf(rig.joints, 'wing1_2_L').y).toBeCloseTo(1.2, 1);
  const { positions } = await opened.mesh();
  const tip = vertices.reduce((far, vertex) =>
    Number(positions[3 * vertex]) > Number(positions[3 * far]) ? vertex : far,
  );
  expect(weightOn(rig, tip, 'wing1_3_L')).toBeGreaterThan(0.8);
  const { limbs } = await opened.editJoints([
    { kind: 'limb', limb: 'tail', position: [0.05, 1.24, -0.14], end: [0.52, 1.2, -0.52] },
  ]);
  expect(limbs.map(({ kind }) => kind).filter((kind) => kind === 'wing' || kind === 'tail')).toEqual([
    'tail',
  ]);
});

test('markers turn a wrong body into a humanoid that stands and faces as they do', async () => {
  const turn = new Quaternion().setFromAxisAngle(new Vector3(1, 0, 0), Math.PI);
  const turned = (point: number[]) => new Vector3().fromArray(point).applyQuaternion(turn).toArray();
  const body = person();
  const opened = await rigger.open({ ...body, positions: rowsOf(body.positions).flatMap(turned) });
  await opened.rig({ body: 'creature', up: '+y', height: 3 });
  await opened.revise({ keep: 'weights' });
  const markers = [
    [0, 1.6, 0.1],
    [-0.66, 1.42, 0.04],
    [0.66, 1.42, 0.04],
    [0.12, 0.1, 0.06],
    [-0.12, 0.1, 0.06],
  ].map(turned);
  const { report, joints } = await opened.revise({ keep: 'parts', markers });
  expect(report).toMatchObject({ body: 'humanoid', up: '-y', front: '-z' });
  expect(positionOf(joints, 'LeftHand').distanceTo(new Vector3(...turned([0.66, 1.42, 0])))).toBeLessThan(
    0.06,
  );
});

test('a file that was stood upright resumes with its own axes, and no preset changes its height', async () => {
  const body = person();
  const lying = rowsOf(body.positions).flatMap(([x = 0, y = 0, z = 0]) => [x, -z, y]);
  const { bytes } = await rigger.rig({ ...body, positions: lying }, { up: '+z', front: '-y', height: 6 });
  const resumed = await rigger.open(bytes);
  const { rig } = (await resumed.saved()) ?? {};
  expect(rig?.report).toMatchObject({ up: '+y', front: '+z' });
  await resumed.setRig(rig as Rig);
  const { positions } = await (await rigger.open(await resumed.export({ for: 'godot' }))).mesh();
  expect(Math.max(...rowsOf(positions).map(([, y = 0]) => y))).toBeCloseTo(6, 1);
});
