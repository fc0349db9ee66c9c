import { type Character, type Clip, type Joint, PRESETS, type PresetName, type Rig } from 'marrow-rig';
import { Quaternion, Vector3 } from 'three';
import { beforeAll, expect, test } from 'vitest';
import { beast } from './support/beast.js';
import { HEIGHT, openHero, skinAt } from './support/hero.js';
import { gapBetween } from './support/importers.js';
import { expectValid, sharedRigger } from './support/inspect.js';
import { openRigged, play, positionOfNode } from './support/player.js';
import { GEOMETRIC, largestGap, turn } from './support/rigged-person.js';

const rigger = sharedRigger();
let hero: Character;
let walk: Clip;

beforeAll(async () => {
  hero = await openHero(rigger, { materials: [{}] });
  walk = await hero.motion('walk', { rootMotion: true });
});

const glbFor = (preset: PresetName, from = hero) =>
  from.export({ for: preset, format: 'glb', clips: [walk] });

async function rigIn(file: Uint8Array): Promise<Rig> {
  return (await (await openRigged(rigger, file)).saved())?.rig as Rig;
}

const DIRECTIONS = {
  left: [1, 0, 0],
  right: [-1, 0, 0],
  up: [0, 1, 0],
  down: [0, -1, 0],
  front: [0, 0, 1],
  back: [0, 0, -1],
};

/** Where a joint's X, Y and Z point, as nearly as words can say. */
function axesOf(joints: Joint[], name: string, undo = new Quaternion()): string {
  const rotation = new Quaternion(
    ...(joints.find((joint) => joint.name === name)?.rotation ?? []),
  ).premultiply(undo);
  const wordFor = (axis: number[]) =>
    Object.entries(DIRECTIONS).find(
      ([, way]) => new Vector3(...axis).applyQuaternion(rotation).dot(new Vector3(...way)) > 0.95,
    )?.[0];
  return [DIRECTIONS.left, DIRECTIONS.up, DIRECTIONS.front].map(wordFor).join(' ');
}

function lineOf(joints: Joint[], name: string): string[] {
  const joint = joints.find((each) => each.name === name);
  return joint ? [...lineOf(joints, joints[joint.parent]?.name ?? ''), name] : [];
}

test.each(Object.keys(PRESETS) as PresetName[])(
  '%s keeps the motion of every joint, and resumes',
  async (preset) => {
    const glb = await glbFor(preset);
    await expectValid(glb);
    expect((await (await openRigged(rigger, glb)).saved())?.resumed).toBe(true);
    const placesAt = async (file: Uint8Array) =>
      (await play(file)).at(Number(walk.times[9])).joints.map(positionOfNode);
    const [before, after] = [await placesAt(await hero.export({ clips: [walk] })), await placesAt(glb)];
    // The preset also sets the soles on the floor.
    const lift = Number(after[PRESETS[preset].root ? 1 : 0]?.y) - Number(before[0]?.y);
    expect(Math.abs(lift)).toBeLessThan(0.01);
    for (const place of before) {
      place.y += lift;
      expect(Math.min(...after.map((other) => other.distanceTo(place)))).toBeLessThan(1e-4);
    }
  },
);

test("Unreal gets the mannequin's hierarchy and axes, in an A-pose", async () => {
  const { joints, twists, skinIndices } = await rigIn(await glbFor('unreal'));
  const trunk = ['root', 'pelvis', ...[1, 2, 3, 4, 5].map((number) => `spine_0${number}`)];
  const arm = ['clavicle_l', 'upperarm_l', 'lowerarm_l', 'hand_l', 'index_metacarpal_l', 'index_01_l'];
  expect(lineOf(joints, 'head')).toEqual([...trunk, 'neck_01', 'neck_02', 'head']);
  expect(lineOf(joints, 'index_01_l')).toEqual([...trunk, ...arm]);
  expect(lineOf(joints, 'calf_twist_02_r')).toEqual([
    'root',
    'pelvis',
    'thigh_r',
    'calf_r',
    'calf_twist_02_r',
  ]);
  expect(lineOf(joints, 'ik_hand_l')).toEqual(['root', 'ik_hand_root', 'ik_hand_gun', 'ik_hand_l']);
  expect(lineOf(joints, 'ik_foot_r')).toEqual(['root', 'ik_foot_root', 'ik_foot_r']);
  expect([...new Set(skinIndices)].map((joint) => joints[joint]?.name)).toEqual(
    expect.arrayContaining([...trunk.slice(1), 'neck_02', 'lowerarm_twist_01_r']),
  );
  expect(twists.map(({ axis }) => axis?.[0]).sort()).toEqual([-1, -1, -1, 1, 1, 1]);

  const raised = (side: number) => new Quaternion(...turn([0, 0, 1], 45 * side));
  expect(['pelvis', 'spine_05', 'head', 'thigh_l', 'foot_l'].map((name) => axesOf(joints, name))).toEqual(
    Array(5).fill('up back right'),
  );
  expect(axesOf(joints, 'thigh_r')).toBe('down front right');
  expect(axesOf(joints, 'ball_l')).toBe('front up right');
  expect(axesOf(joints, 'lowerarm_l', raised(1))).toBe('left back up');
  expect(axesOf(joints, 'hand_l', raised(1))).toBe('left down back');
  expect(axesOf(joints, 'lowerarm_r', raised(-1))).toBe('left front down');
});

test("Unreal's root carries the travel, and its IK bones stay on the hands and feet", async () => {
  const { joints } = (await play(await glbFor('unreal'))).at(Number(walk.times[20]));
  const at = (name: string) => positionOfNode(joints.find((joint) => joint.name === name));
  expect(at('root').z).toBeGreaterThan(0.3);
  expect(at('root').y).toBeCloseTo(0, 5);
  for (const name of ['hand_l', 'hand_r', 'foot_l', 'foot_r'])
    expect(at(`ik_${name}`).distanceTo(at(name))).toBeLessThan(1e-5);
});

test("Godot gets its profile's names and axes, in a T-pose", async () => {
  const { joints } = await rigIn(await glbFor('godot'));
  expect(lineOf(joints, 'LeftIndexProximal').join(' ')).toBe(
    'Root Hips Spine Chest UpperChest LeftShoulder LeftUpperArm LeftLowerArm LeftHand LeftIndexProximal',
  );
  const profile = {
    Hips: 'left up front',
    LeftShoulder: 'front left up',
    LeftUpperArm: 'back left down',
    LeftLowerArm: 'down left front',
    LeftHand: 'back left down',
    RightLowerArm: 'up right front',
    RightUpperLeg: 'right down front',
    RightLowerLeg: 'left down back',
    LeftFoot: 'right front up',
    LeftToes: 'left front down',
  };
  expect(Object.fromEntries(Object.keys(profile).map((name) => [name, axesOf(joints, name)]))).toEqual(
    profile,
  );
});

test.each(['unreal', 'godot'] as const)('a rig for %s converts to any other preset', async (preset) => {
  const first = await openRigged(rigger, await glbFor(preset));
  const [{ joints }, direct] = [
    await rigIn(await first.export({ for: 'unity' })),
    await rigIn(await hero.export({ for: 'unity' })),
  ];
  for (const { name, position, rotation } of direct.joints) {
    const joint = joints.find((each) => each.name === name) as Joint;
    expect(largestGap(joint.position, position)).toBeLessThan(0.02);
    // A rest pose spares a few degrees as anatomy. A wrong roll is a right angle or more.
    expect(new Quaternion(...joint.rotation).angleTo(new Quaternion(...rotation)), name).toBeLessThan(0.1);
  }
});

test("`animate` makes a mannequin of an FBX with Mixamo's skeleton, and then keeps that", async () => {
  const mixamo = await hero.export({ format: 'fbx', clips: [walk] });
  const first = await rigger.animate(mixamo, { motions: ['wave'], for: 'unreal' });
  const second = await rigger.animate(first.bytes, { motions: ['run'], for: 'unreal' });
  expect([...first.warnings, ...second.warnings]).toEqual([]);
  const saved = await (await openRigged(rigger, second.bytes)).saved();
  expect(saved?.clips.map(({ name }) => name)).toEqual(['walk', 'wave', 'run']);
  expect(axesOf(saved?.rig.joints ?? [], 'spine_05')).toBe('up back right');
});

test.each([
  ['unreal', 'godot', 'LeftLowerArm'],
  ['godot', 'unity', 'mixamorig:LeftForeArm'],
  ['blender', 'unreal', 'lowerarm_l'],
] as const)('an FBX made for %s converts for %s, with its motion', async (from, to, elbow) => {
  const fbx = await hero.export({ for: from, format: 'fbx', clips: [walk] });
  const { glb, warnings } = await rigger.animate(fbx, { motions: ['wave'], for: to, format: 'glb' });
  expect(warnings).toEqual([]);
  const [converted, direct] = [await rigIn(glb), await rigIn(await glbFor(to))];
  const [ours, theirs] = [converted, direct].map(({ joints }) => joints.find(({ name }) => name === elbow));
  expect(lineOf(converted.joints, elbow)).toEqual(lineOf(direct.joints, elbow));
  expect(
    new Quaternion(...(ours as Joint).rotation).angleTo(new Quaternion(...(theirs as Joint).rotation)),
  ).toBeLessThan(0.1);
  const elbowIn = async (file: Uint8Array, { joints }: Rig) =>
    positionOfNode(
      (await play(file)).at(Number(walk.times[9])).joints[joints.findIndex(({ name }) => name === elbow)],
    );
  expect((await elbowIn(glb, converted)).distanceTo(await elbowIn(await glbFor(to), direct))).toBeLessThan(
    0.01,
  );
});

test("a preset leaves a file's other skeleton as it is, and says so", async () => {
  const renamed = await openRigged(rigger, await glbFor('godot'));
  await renamed.editJoints([{ kind: 'rename', joint: 'LeftShoulder', name: 'clavicle.L' }], GEOMETRIC);
  const { glb, warnings } = await rigger.animate(await renamed.export({ format: 'fbx' }), {
    motions: ['run'],
    for: 'unity',
  });
  expect(warnings).toEqual([expect.stringContaining('keeps its own names')]);
  expect((await rigIn(glb)).joints.map(({ name }) => name)).toContain('LeftLowerArm');
});

test('a preset leaves the current rig alone, and takes a pose along', async () => {
  const before = await skinAt(hero, walk, 3);
  const pose = { rotations: { 'mixamorig:LeftUpLeg': turn([1, 0, 0], 50) } };
  const character = await openRigged(rigger, await hero.export({ for: 'godot', pose }));
  expect(await skinAt(hero, walk, 3)).toEqual(before);
  const posed = await character.pose((await character.saved())?.pose ?? { rotations: {} });
  // The mesh was bound anew in a T, so it folds a little differently at the shoulders.
  expect(gapBetween(posed, await hero.pose(pose))).toBeLessThan(0.02 * HEIGHT);
});

test('a creature gets a root that carries its travel, and no warning about names', async () => {
  const { glb, rig } = await rigger.rig(beast(), { ...GEOMETRIC, for: 'unreal', format: 'glb' });
  expect(rig.joints.slice(0, 2).map(({ name }) => name)).toEqual(['root', 'pelvis']);
  expect(rig.report.warnings.join()).not.toContain('ignored');
  const walking = await rigger.animate(glb, {
    motions: ['walk'],
    rootMotion: true,
    for: 'unreal',
    format: 'glb',
  });
  const { duration, at } = await play(walking.glb);
  const { joints } = at(duration);
  expect(joints).toHaveLength(rig.joints.length);
  expect(positionOfNode(joints[0]).z).toBeGreaterThan(0.2);
  expect(positionOfNode(joints[0]).y).toBeCloseTo(0, 5);
});
