import type { GLTF } from '@gltf-transform/core';
import type { Saved } from 'marrow-rig';
import { Matrix4 } from 'three';
import { expect, test } from 'vitest';
import { FIGURE, rowsOf, VERTEX_COUNT } from './support/figure.js';
import { Fixture } from './support/gltf.js';
import { expectSameLook, expectValid, jsonOf, read, sharedRigger } from './support/inspect.js';

const rigger = sharedRigger();
const BEND = [0, 0, Math.sin(0.3), Math.cos(0.3)];

/** The figure with a skeleton under an armature of scale 0.01. The skin lists children before parents. */
function withSkeleton({ bound = true, posed = false, inverseBinds = true }): Fixture {
  const fixture = new Fixture();
  const bindAt = (x: number, y: number) =>
    new Matrix4().makeScale(0.01, 0.01, 0.01).setPosition(x, y, 0).invert().elements;
  const binds = [bindAt(0.85, 1.45), bindAt(0.2, 1.45), bindAt(0, 0.9)].flat();
  fixture.with({
    scenes: [{ nodes: [0, 1] }],
    nodes: [
      { name: 'Figure', mesh: 0, skin: bound ? 0 : undefined },
      { name: 'Armature', scale: [0.01, 0.01, 0.01], children: [2] },
      { name: 'pelvis', translation: [0, 90, 0], children: [3] },
      { name: 'wing', translation: [20, 55, 0], rotation: posed ? BEND : undefined, children: [4] },
      { name: 'wing_end', translation: [65, 0, 0] },
    ].map((node) => JSON.parse(JSON.stringify(node))),
    skins: [
      { joints: [4, 3, 2], inverseBindMatrices: inverseBinds ? fixture.add(binds, 'MAT4') : undefined },
    ],
  });
  fixture.addClip('Flap', 3, 'rotation', fixture.add([0, 0, 0, 1, ...BEND], 'VEC4'));
  if (!bound) return fixture;
  const vertices = rowsOf(FIGURE.positions);
  Object.assign(fixture.primitive.attributes, {
    JOINTS_0: fixture.add(Uint8Array.from(vertices.flatMap(([x = 0]) => [x > 0.5 ? 1 : 2, 0, 0, 0])), 'VEC4'),
    WEIGHTS_0: fixture.add(
      vertices.flatMap(() => [1, 0, 0, 0]),
      'VEC4',
    ),
    JOINTS_1: fixture.add(new Uint8Array(4 * vertices.length), 'VEC4'),
    WEIGHTS_1: fixture.add(new Float32Array(4 * vertices.length), 'VEC4'),
  });
  return fixture;
}

/** Adds a node that shows a small box around `centre`. With a skin, the box is on that skin's first joint. */
function addBox(fixture: Fixture, node: GLTF.INode, centre: number[], parent?: number): void {
  const corners = rowsOf(FIGURE.normals).slice(0, 8);
  const positions = corners.flatMap((corner) => corner.map((at, axis) => 0.1 * at + Number(centre[axis])));
  const weights = corners.flatMap(() => [1, 0, 0, 0]);
  const attributes = {
    POSITION: fixture.add(positions, 'VEC3'),
    ...(node.skin !== undefined && {
      JOINTS_0: fixture.add(new Uint8Array(32), 'VEC4'),
      WEIGHTS_0: fixture.add(weights, 'VEC4'),
    }),
  };
  const { meshes = [], nodes = [], scenes = [] } = fixture.json;
  const indices = fixture.add(FIGURE.indices.slice(0, 36), 'SCALAR');
  const index = nodes.push({ ...node, mesh: meshes.push({ primitives: [{ attributes, indices }] }) - 1 }) - 1;
  const holder = parent === undefined ? undefined : nodes[parent];
  if (holder) holder.children = [...(holder.children ?? []), index];
  else scenes[0]?.nodes.push(index);
}

/** The joints that weigh on each vertex of a node's mesh, strongest first. */
async function jointsOn(glb: Uint8Array, name: string): Promise<string[][]> {
  const nodes = (await read(glb)).getRoot().listNodes();
  const node = nodes.find((candidate) => candidate.getName() === name);
  const joints = node?.getSkin()?.listJoints() ?? [];
  const rows = (semantic: string) =>
    rowsOf(node?.getMesh()?.listPrimitives()[0]?.getAttribute(semantic)?.getArray() ?? [], 4);
  const weights = rows('WEIGHTS_0');
  return rows('JOINTS_0').map((slots, vertex) =>
    slots.filter((_, at) => weights[vertex]?.[at]).map((slot) => String(joints[slot]?.getName())),
  );
}

test('rig leaves nothing of a posed rig but the shape that it showed, and its clip', async () => {
  const source = withSkeleton({ posed: true }).bytes();
  const { glb, rig } = await rigger.rig(source);
  await expectValid(glb);
  await expectSameLook(glb, source);
  const json = jsonOf(glb);
  expect(json.nodes?.map((node) => node.name)).toEqual(['Figure', ...rig.joints.map((joint) => joint.name)]);
  expect([json.skins?.length, json.animations?.map(({ name }) => name)]).toEqual([1, ['Flap']]);
  expect(json.meshes?.[0]?.primitives[0]?.attributes).not.toHaveProperty('JOINTS_1');
  expect(rig.report.warnings.join()).not.toContain('clips');
});

test('a clip that rig carries to the new skeleton keeps its channels for other nodes', async () => {
  const fixture = withSkeleton({});
  fixture.json.nodes?.push({ name: 'Lamp' });
  fixture.json.scenes?.[0]?.nodes.push(5);
  fixture.addClip('Mixed', 3, 'rotation', fixture.add([0, 0, 0, 1, ...BEND], 'VEC4'));
  fixture.json.animations?.[1]?.channels.push({ sampler: 0, target: { node: 5, path: 'rotation' } });
  const { glb, rig } = await rigger.rig(fixture.bytes());
  const { animations = [], nodes = [] } = jsonOf(glb);
  const targets = animations.map(({ channels }) =>
    channels.map(({ target }) => nodes[target.node ?? -1]?.name),
  );
  expect(animations.map(({ name }) => name)).toEqual(['Flap', 'Mixed']);
  expect(targets.map((names) => names.includes('Lamp'))).toEqual([false, true]);
  for (const names of targets) expect(names).toContain(rig.joints[0]?.name);
  expect(rig.report.warnings.join()).not.toContain('clips');
});

/** Each clip's name, and the node, times and values of each of its channels. */
async function keysOf(glb: Uint8Array) {
  return (await read(glb))
    .getRoot()
    .listAnimations()
    .map((clip) => [
      clip.getName(),
      ...clip
        .listChannels()
        .map((channel) => [
          channel.getTargetNode()?.getName(),
          channel.getSampler()?.getInput()?.getArray(),
          channel.getSampler()?.getOutput()?.getArray(),
        ]),
    ]);
}

test.each([false, true])(
  "a lamp's clip of the same name is not taken for the skeleton's (lamp first: %s)",
  async (first) => {
    const fixture = withSkeleton({});
    fixture.json.nodes?.push({ name: 'Lamp' });
    fixture.json.scenes?.[0]?.nodes.push(5);
    fixture.addClip('Flap', 5, 'rotation', fixture.add([0, 0, 0, 1, ...BEND], 'VEC4'));
    if (first) fixture.json.animations?.reverse();
    const character = await rigger.open(fixture.bytes());
    const { rig, clips } = (await character.saved()) as Saved;
    await character.setRig(rig);
    expect(clips.map(({ name, rotations }) => [name, 'wing' in rotations])).toEqual([['Flap', true]]);
    expect(await keysOf(await character.export({ clips }))).toEqual(await keysOf(fixture.bytes()));
  },
);

test('a prop held by an old joint stays where it was', async () => {
  const fixture = withSkeleton({ posed: true });
  const { POSITION = 0 } = fixture.primitive.attributes;
  fixture.json.meshes?.push({
    primitives: [{ attributes: { POSITION }, indices: fixture.primitive.indices }],
  });
  fixture.json.nodes?.push({ name: 'Doll', mesh: 1, scale: [20, 20, 20] });
  fixture.json.nodes?.[3]?.children?.push(5);
  const { glb } = await rigger.rig(fixture.bytes());
  await expectValid(glb);
  await expectSameLook(glb, fixture.bytes());
});

test("rigging Marrow's own output piles nothing up", async () => {
  const { glb } = await rigger.rig(new Fixture().bytes());
  // From the second time, the recorded report also warns that a skeleton was replaced.
  const { glb: again } = await rigger.rig(glb);
  expect({ ...jsonOf(again), skins: [] }).toEqual({ ...jsonOf(glb), skins: [] });
  expect((await rigger.rig(again)).glb).toEqual(again);
});

test.each([
  { bound: true, inverseBinds: true },
  { bound: false, inverseBinds: true },
  { bound: false, inverseBinds: false },
])('skin keeps the skeleton, its clip and the look: %o', async (options) => {
  const fixture = withSkeleton(options);
  const { glb, rig } = await rigger.skin(fixture.bytes());
  await expectValid(glb);
  await expectSameLook(glb, fixture.bytes());
  const json = jsonOf(glb);
  expect(json.nodes?.slice(1)).toEqual(fixture.json.nodes?.slice(1));
  expect(json.skins?.[0]?.joints).toEqual([4, 3, 2]);
  expect(json.animations?.[0]?.channels).toEqual(fixture.json.animations?.[0]?.channels);
  expect(rig.joints.map(({ name, deforms }) => [name, deforms])).toEqual([
    ['pelvis', true],
    ['wing', true],
    ['wing_end', false],
  ]);
  const fingertip = rowsOf(FIGURE.positions).findIndex(([x = 0]) => x > 0.8);
  const joints = (await read(glb)).getRoot().listMeshes()[0]?.listPrimitives()[0]?.getAttribute('JOINTS_0');
  expect(joints?.getElement(fingertip, [0])[0]).toBe(1);
});

test('skin keeps joints that share a name, and the keys of their clip', async () => {
  const fixture = withSkeleton({ posed: true });
  for (const node of fixture.json.nodes ?? []) node.name = 'Figure';
  const { glb, rig } = await rigger.skin(fixture.bytes());
  await expectValid(glb);
  expect(jsonOf(glb).nodes).toEqual(fixture.json.nodes);
  expect(rig.joints.map(({ name, parent }) => [name, parent])).toEqual(
    [-1, 0, 1].map((parent) => ['Figure', parent]),
  );
  const fingertip = rowsOf(FIGURE.positions).findIndex(([x = 0]) => x > 0.8);
  expect([rig.skinIndices[0], rig.skinIndices[4 * fingertip]]).toEqual([0, expect.toBeOneOf([1, 2])]);
  const keysOf = async (file: Uint8Array) => {
    const sampler = (await read(file)).getRoot().listAnimations()[0]?.listSamplers()[0];
    return [sampler?.getInput()?.getArray(), sampler?.getOutput()?.getArray()];
  };
  expect(await keysOf(glb)).toEqual(await keysOf(fixture.bytes()));
});

test('skin works in the bind pose when the nodes rest in another', async () => {
  const fixture = withSkeleton({ posed: true });
  const { glb, rig } = await rigger.skin(fixture.bytes());
  await expectValid(glb);
  expect(rig.joints[2]?.position).toEqual([0.85, 1.45, 0].map((value) => expect.closeTo(value)));
  const [after, before] = [(await read(glb)).getRoot(), (await read(fixture.bytes())).getRoot()];
  expect(after.listMeshes()[0]?.listPrimitives()[0]?.getAttribute('POSITION')?.getArray()).toEqual(
    FIGURE.positions,
  );
  expect(after.listSkins()[0]?.getInverseBindMatrices()?.getArray()).toEqual(
    before.listSkins()[0]?.getInverseBindMatrices()?.getArray(),
  );
});

test('skin gives loose joints a common root in the scene', async () => {
  const nodes = [
    { mesh: 0 },
    { name: 'a', translation: [0, 1, 0] },
    { name: 'b', translation: [0.4, 1.45, 0] },
  ];
  await expectValid(
    (await rigger.skin(new Fixture().with({ nodes, skins: [{ joints: [1, 2] }] }).bytes())).glb,
  );
});

test.each([
  { shift: 0, posed: false, shared: true },
  { shift: 3, posed: false, shared: true },
  { shift: 3, posed: true, shared: true },
  { shift: 3, posed: false, shared: false },
])('skin joins the skins of one armature: %o', async ({ shift, posed, shared }) => {
  // The first skin has one joint, and a bind space that lies `shift` to the side of the body's.
  const fixture = withSkeleton({ posed });
  const { nodes = [], skins = [] } = fixture.json;
  const bindAt = (x: number, y: number) =>
    new Matrix4()
      .makeScale(0.01, 0.01, 0.01)
      .setPosition(x + shift, y, 0)
      .invert().elements;
  nodes.push({ name: 'crest', translation: [20, 55, 0] });
  nodes[2]?.children?.push(5);
  const first = shared ? 3 : 5;
  skins.unshift({
    joints: [first],
    skeleton: first,
    inverseBindMatrices: fixture.add(bindAt(0.2, 1.45), 'MAT4'),
  });
  Object.assign(nodes[0] ?? {}, { skin: 1 });
  addBox(fixture, { name: 'Badge', skin: 0 }, [0.5 + shift, 1.45, 0]);

  const { glb, rig } = await rigger.skin(fixture.bytes());
  await expectValid(glb);
  if (!posed) await expectSameLook(glb, fixture.bytes());
  expect(jsonOf(glb).skins?.map((skin) => skin.joints)).toEqual([shared ? [3, 4, 2] : [5, 4, 3, 2]]);
  const binds = (await read(glb)).getRoot().listSkins()[0]?.getInverseBindMatrices()?.getArray() ?? [];
  const expected = [bindAt(0.2, 1.45), bindAt(0.85, 1.45), shared ? [] : bindAt(0.2, 1.45), bindAt(0, 0.9)];
  expect([...binds]).toEqual(expected.flat().map((value) => expect.closeTo(value, 3)));
  const strongest = (await jointsOn(glb, 'Figure')).map(([joint]) => joint);
  const vertices = rowsOf(FIGURE.positions);
  expect(strongest[vertices.findIndex(([x = 0]) => x > 0.8)]).toBe('wing');
  expect(strongest[vertices.findIndex(([, y = 1]) => y < 0.1)]).toBe('pelvis');
  expect(rig.report.warnings.join()).not.toContain('dropped');
});

test('skin names the skin of another armature, which it drops', async () => {
  const fixture = withSkeleton({});
  fixture.json.nodes?.push({ children: [6] }, { name: 'tail' }, { name: 'Group', children: [1, 5] });
  fixture.json.skins?.push({ name: 'Pet', joints: [6] });
  addBox(fixture.with({ scenes: [{ nodes: [0, 7] }] }), { skin: 1 }, [0, 1.85, 0]);
  const { glb, rig } = await rigger.skin(fixture.bytes());
  await expectValid(glb);
  expect(jsonOf(glb).skins?.map((skin) => skin.joints)).toEqual([[4, 3, 2]]);
  expect(rig.report.warnings).toContainEqual(expect.stringMatching(/another skeleton are dropped.*"Pet"/));
});

test.each([
  { holder: 3, joint: 'wing', posed: false },
  { holder: 3, joint: 'wing', posed: true },
  { holder: 4, joint: 'wing_end', posed: false },
])('skin leaves a prop wholly on the joint above it: %o', async ({ holder, joint, posed }) => {
  const fixture = withSkeleton({ posed });
  const { nodes = [] } = fixture.json;
  nodes.push({ name: 'Grip', scale: [100, 100, 100] });
  Object.assign(nodes[holder] ?? {}, { children: [...(nodes[holder]?.children ?? []), 5] });
  addBox(fixture, { name: 'Staff' }, [-0.3, -1, 0], 5);
  const { glb } = await rigger.skin(fixture.bytes());
  await expectValid(glb);
  if (!posed) await expectSameLook(glb, fixture.bytes());
  expect(await jointsOn(glb, 'Staff')).toEqual(Array(8).fill([joint]));
});

test.each([false, true])('skin bends a body that hangs under its root joint (prop: %s)', async (prop) => {
  const fixture = withSkeleton({ bound: false }).with({ scenes: [{ nodes: [1] }] });
  const { nodes = [] } = fixture.json;
  Object.assign(nodes[0] ?? {}, { translation: [0, -90, 0], scale: [100, 100, 100] });
  nodes[2]?.children?.push(0);
  if (prop) addBox(fixture, { name: 'Staff', scale: [100, 100, 100] }, [-0.3, -1, 0], 3);
  const { glb } = await rigger.skin(fixture.bytes());
  const joints = await jointsOn(glb, 'Figure');
  expect(joints).toHaveLength(VERTEX_COUNT);
  expect(joints[rowsOf(FIGURE.positions).findIndex(([x = 0]) => x > 0.8)]?.[0]).toBe('wing');
  if (prop) expect(await jointsOn(glb, 'Staff')).toEqual(Array(8).fill(['wing']));
});

test('skin refuses a file without a skeleton', async () => {
  await expect(rigger.skin(new Fixture().bytes())).rejects.toMatchObject({
    code: 'NO_SKELETON',
    message: expect.stringContaining('export it with its armature'),
  });
});

test('skin says why Blender writes bones without a skin', async () => {
  await expect(
    rigger.skin(withSkeleton({ bound: false }).with({ skins: undefined }).bytes()),
  ).rejects.toMatchObject({
    code: 'NO_SKELETON',
    message: expect.stringMatching(/Blender leaves the skin out .* Armature modifier .* remove the modifier/),
  });
});
