import { findScenery, type Rig } from 'marrow-rig';
import { rigObject } from 'marrow-rig/three';
import { Box3, Vector3 } from 'three';
import { beforeAll, expect, test } from 'vitest';
import { rowsOf } from './support/figure.js';
import { expectValid, jsonOf, read, sharedRigger } from './support/inspect.js';
import { openRigged, play } from './support/player.js';
import { largestGap, weightOn } from './support/rigged-person.js';
import { sentry, sentryFile } from './support/sentry.js';

const rigger = sharedRigger();
const WEB = 0.1; // metres: six of the mesh's edges
let fused: Uint8Array;
let cut: { glb: Uint8Array; rig: Rig };

beforeAll(async () => {
  fused = await sentryFile();
  cut = await rigger.rig(fused);
}, 60_000);

async function arraysOf(glb: Uint8Array) {
  const primitive = (await read(glb)).getRoot().listMeshes()[0]?.listPrimitives()[0];
  const valuesOf = (name: string) => Array.from<number>(primitive?.getAttribute(name)?.getArray() ?? []);
  const [positions, normals, colours] = [valuesOf('POSITION'), valuesOf('NORMAL'), valuesOf('COLOR_0')];
  return {
    positions,
    normals,
    colours,
    indices: Array.from<number>(primitive?.getIndices()?.getArray() ?? []),
  };
}

async function longestEdge(glb: Uint8Array): Promise<number> {
  const { positions, indices } = await arraysOf(glb);
  const points = rowsOf(positions);
  const lengthOf = (from = 0, to = 0) =>
    Math.hypot(...(points[from] ?? []).map((value, axis) => value - Number(points[to]?.[axis])));
  return rowsOf(indices).reduce(
    (most, [a, b, c]) => Math.max(most, lengthOf(a, b), lengthOf(b, c), lengthOf(c, a)),
    0,
  );
}

const namesOf = ({ joints }: Rig) => joints.map(({ name }) => name);

test('fused arms are cut free, with a notice, and the source vertices stay as they were', async () => {
  await expectValid(cut.glb);
  const parts = cut.rig.cuts.flatMap(({ notice }) => notice.joints);
  expect(parts).toEqual(expect.arrayContaining(['mixamorig:LeftArm', 'mixamorig:RightArm']));
  const [before, after] = [await arraysOf(fused), await arraysOf(cut.glb)];
  expect(after.positions.length).toBe(
    before.positions.length + 3 * Number(cut.rig.meshChanges?.sources.length),
  );
  for (const name of ['positions', 'normals', 'colours'] as const)
    expect(largestGap(after[name].slice(0, before[name].length), before[name])).toBe(0);
});

test('a deleted limb keeps its cut, and loses the notice of it', async () => {
  const character = await rigger.open(fused);
  await character.setRig(cut.rig);
  const rig = await character.editJoints([{ kind: 'delete', joint: 'mixamorig:LeftArm', children: true }]);
  expect(rig.meshChanges).toEqual(cut.rig.meshChanges);
  const told = rig.report.notices.filter(({ code }) => code === 'CUT_FREE').map(({ joints }) => joints);
  expect(told).toContainEqual(['mixamorig:RightArm']);
  expect(told).not.toContainEqual([]);
});

test('a T-pose has no web, unless cutting is off', async () => {
  expect(await longestEdge((await rigger.rig(fused, { rest: 't' })).glb)).toBeLessThan(WEB);
  const uncut = await rigger.rig(fused, { rest: 't', separate: 'off' });
  expect(uncut.rig.meshChanges).toBeUndefined();
  expect(await longestEdge(uncut.glb)).toBeGreaterThan(WEB);
});

test('saved work resumes with its cuts, and neither skin nor a reweight joins them', async () => {
  const character = await openRigged(rigger, cut.glb);
  const saved = await character.saved();
  expect(saved).toMatchObject({
    resumed: true,
    rig: { cuts: cut.rig.cuts.map(({ notice }) => ({ notice })) },
  });
  await character.editJoints([]);
  expect(await longestEdge(await character.export({ for: 'godot' }))).toBeLessThan(WEB);
  const skinned = await rigger.skin(cut.glb);
  expect((await arraysOf(skinned.glb)).indices).toEqual((await arraysOf(cut.glb)).indices);
  expect(
    await longestEdge(await (await openRigged(rigger, skinned.glb)).export({ for: 'godot' })),
  ).toBeLessThan(WEB);
});

test('a mesh with nothing fused comes back whole, and bare arrays are cut only on request', async () => {
  const clean = await sentryFile({ spread: 0.5 });
  expect(await arraysOf((await rigger.rig(clean)).glb)).toEqual(await arraysOf(clean));
  const { positions, indices } = await arraysOf(fused);
  expect((await rigger.rig({ positions, indices })).rig.skinWeights).toHaveLength((4 * positions.length) / 3);
  expect((await rigger.rig({ positions, indices }, { separate: 'on' })).rig.meshChanges).toEqual(
    cut.rig.meshChanges,
  );
});

test('rigObject cuts its copy of the geometry', async () => {
  const mesh = sentry();
  const { count } = mesh.geometry.getAttribute('position');
  const { meshes, rig } = await rigObject(mesh, { rigger });
  expect(rig.cuts.length).toBeGreaterThan(0);
  for (const name of ['position', 'normal', 'color', 'skinWeight'])
    expect(meshes[0]?.geometry.getAttribute(name).count).toBe(
      count + Number(rig.meshChanges?.sources.length),
    );
  expect(mesh.geometry.getAttribute('position').count).toBe(count);
});

test('a staff is rigid on a joint under the hand, stays upright in a walk, and sockets hold nothing', async () => {
  const file = await sentryFile({ staff: true });
  const { glb, rig } = await rigger.rig(file, { sockets: true });
  const prop = rig.joints.find(({ name }) => name === 'prop_R');
  expect(rig.joints[prop?.parent ?? -1]?.name).toBe('mixamorig:RightHand');
  const points = rowsOf((await arraysOf(file)).positions);
  const staff = points.flatMap(([, y = 0, z = 0], vertex) =>
    z > 0.25 && Math.abs(y - 1.12) > 0.15 ? [vertex] : [],
  );
  expect(staff.filter((vertex) => weightOn(rig, vertex, 'prop_R') < 1)).toEqual([]);
  const sockets = rig.joints.filter(({ name }) => name.startsWith('socket_'));
  expect(sockets.map(({ deforms }) => deforms)).toEqual([false, false, false, false]);

  const walk = await play((await rigger.animate(glb, { motions: ['walk'] })).glb);
  const heights = walk.sample(6, ({ vertices }) => {
    const posed = vertices();
    const levels = staff.map((vertex) => Number(posed[vertex]?.y));
    return Math.max(...levels) - Math.min(...levels);
  });
  expect(Math.min(...heights)).toBeGreaterThan(1.6);
});

test('the end of a prop can be given to another bone, however small it is', async () => {
  const file = await sentryFile({ staff: true });
  const points = rowsOf((await arraysOf(file)).positions);
  const above = (height: number) =>
    points.flatMap(([x = 0, y = 0, z = 0], vertex) => (x < -0.2 && z > 0.2 && y > height ? [vertex] : []));
  const character = await rigger.open(file);
  await character.rig();
  const vertices = Uint32Array.from(above(1.6));
  const end = above(1.7);
  expect(end.length).toBeGreaterThan(20);
  for (const [kind, joint, holder] of [
    ['prop', 'mixamorig:LeftHand', 'prop_L'],
    ['rigid', 'mixamorig:Head', 'mixamorig:Head'],
  ] as const) {
    const rig = await character.revise({ keep: 'joints', parts: [{ kind, joint, vertices }] });
    expect(end.filter((vertex) => weightOn(rig, vertex, holder) < 1).length, kind).toBe(0);
  }
});

test('from a T, a staff is carried clear of the floor and nearer to upright than level', async () => {
  const { glb, rig } = await rigger.rig(await sentryFile({ staff: true }), { rest: 't' });
  const walk = await play((await rigger.animate(glb, { motions: ['walk'] })).glb);
  const spans = walk.sample(6, ({ vertices }) => {
    const levels = vertices().flatMap(({ y }, vertex) => (weightOn(rig, vertex, 'prop_R') === 1 ? [y] : []));
    return { low: Math.min(...levels), high: Math.max(...levels) };
  });
  expect(Math.min(...spans.map(({ low }) => low))).toBeGreaterThan(-0.05);
  expect(Math.min(...spans.map(({ low, high }) => high - low))).toBeGreaterThan(1.25);
});

test('a plinth is cut from the feet and stays still, or is left out', async () => {
  const file = await sentryFile({ spread: 0.5, plinth: true });
  const { glb, rig } = await rigger.rig(file);
  expect(rig.cuts.map(({ notice }) => notice.values.kind)).toEqual(['base']);
  const points = rowsOf((await arraysOf(glb)).positions);
  const still = String(rig.joints[findScenery(rig.joints)]?.name);
  expect(points.filter(([, y = 0], vertex) => y < -0.02 && weightOn(rig, vertex, still) < 1)).toEqual([]);
  expect(points.filter(([, y = 0], vertex) => y > 0.1 && weightOn(rig, vertex, still) > 0)).toEqual([]);

  const dropped = await rigger.rig(file, { scenery: 'drop' });
  await expectValid(dropped.glb);
  expect(findScenery(dropped.rig.joints)).toBe(-1);
  expect(
    jsonOf(dropped.glb).accessors?.[jsonOf(dropped.glb).meshes?.[0]?.primitives[0]?.attributes.POSITION ?? -1]
      ?.min?.[1],
  ).toBeGreaterThan(-0.03);
});

test('a robe is not split between the legs, and its chains are keyed and become springs', async () => {
  const { glb, rig } = await rigger.rig(await sentryFile({ spread: 0.55, robe: true }));
  expect(rig.cuts).toEqual([]);
  const chains = namesOf(rig).filter((name) => /^cloth_skirt\d_1_[LR]$/.test(name));
  expect(chains.length).toBeGreaterThan(1);
  const { clips, bytes } = await rigger.animate(glb, { motions: ['run'], format: 'vrm' });
  expect(Object.keys(clips[0]?.rotations ?? {})).toEqual(expect.arrayContaining(chains));
  expect(jsonOf(bytes).extensions?.VRMC_springBone).toHaveProperty('springs.length', chains.length);
});

test("shoes are cut from a solid robe's underside, and keep their shape in a sprint", async () => {
  const { glb, rig } = await rigger.rig(await sentryFile({ spread: 0.55, gown: true }));
  expect(rig.cuts.flatMap(({ notice }) => notice.joints)).toEqual([
    'mixamorig:LeftFoot',
    'mixamorig:RightFoot',
  ]);
  const rest = rowsOf((await arraysOf(glb)).positions);
  const sole = rest.flatMap(([x = 0, y = 0], vertex) => (x > 0 && y < 0.02 ? [vertex] : []));
  const sprint = await play((await rigger.animate(glb, { motions: ['sprint'] })).glb);
  const lengths = sprint.sample(8, ({ vertices }) => {
    const posed = vertices();
    return new Box3()
      .setFromPoints(sole.flatMap((vertex) => posed[vertex] ?? []))
      .getSize(new Vector3())
      .length();
  });
  expect(Math.max(...lengths)).toBeLessThan(0.3);
});

test('a thin tail that hangs behind the legs gets a chain down to its tip', async () => {
  const { rig } = await rigger.rig(await sentryFile({ spread: 0.55, tail: true }));
  const heights = rig.joints
    .filter(({ name }) => name.startsWith('tail_'))
    .map(({ position }) => position[1]);
  expect(Math.max(...heights)).toBeGreaterThan(0.7);
  expect(Math.min(...heights)).toBeLessThan(0.25);
});

test('rigging again keeps each socket once, under its name', async () => {
  const first = await rigger.rig(await sentryFile({ spread: 0.55 }), { sockets: true });
  const { glb } = await rigger.rig(first.glb, { sockets: true });
  const names = (jsonOf(glb).nodes ?? []).map(({ name }) => name);
  expect(names.filter((name) => /^socket_head(_joint)?$/.test(name ?? ''))).toEqual(['socket_head']);
});
