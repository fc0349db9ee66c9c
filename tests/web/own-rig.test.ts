import { Matrix4 } from 'three';
import { expect, test } from 'vitest';
import { FIGURE, rowsOf } from './support/figure.js';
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

test('rig leaves nothing of a posed rig but the shape that it showed', async () => {
  const source = withSkeleton({ posed: true }).bytes();
  const { glb, rig } = await rigger.rig(source);
  await expectValid(glb);
  await expectSameLook(glb, source);
  const json = jsonOf(glb);
  expect(json.nodes?.map((node) => node.name)).toEqual(['Figure', ...rig.joints.map((joint) => joint.name)]);
  expect([json.skins?.length, json.animations]).toEqual([1, undefined]);
  expect(json.meshes?.[0]?.primitives[0]?.attributes).not.toHaveProperty('JOINTS_1');
  expect(rig.report.warnings).toContainEqual(expect.stringContaining('"Flap"'));
});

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
  expect((await rigger.rig(glb)).glb).toEqual(glb);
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

test('skin refuses a file without a skeleton', async () => {
  await expect(rigger.skin(new Fixture().bytes())).rejects.toMatchObject({ code: 'NO_SKELETON' });
});
