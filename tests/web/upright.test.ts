import { Matrix4, Quaternion, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { FIGURE, rowsOf, VERTEX_COUNT } from './support/figure.js';
import { Fixture } from './support/gltf.js';
import { expectSameLook, expectValid, read, sharedRigger } from './support/inspect.js';

const rigger = sharedRigger();
const near = (numbers: ArrayLike<number>) => Array.from(numbers, (value) => expect.closeTo(value, 2));

// The figure in centimetres, on its back with its head to -Z, far from the origin.
const LYING = { up: '-z', front: '+y', method: 'geometric' } as const;
const TURN = new Quaternion().setFromAxisAngle(new Vector3(1, 0, 0), -Math.PI / 2);
const PLACE = new Matrix4().compose(new Vector3(500, 40, -300), TURN, new Vector3(100, 100, 100));
const laid = (xyz: number[]) => new Vector3().fromArray(xyz).applyMatrix4(PLACE).toArray();
const LYING_FIGURE = { positions: rowsOf(FIGURE.positions).flatMap(laid), indices: FIGURE.indices };

test('only a moved mesh comes back with positions', async () => {
  expect((await rigger.rig(LYING_FIGURE, LYING)).rig).not.toHaveProperty('positions');
  const { rig } = await rigger.rig(LYING_FIGURE, { ...LYING, height: 1.8 });
  expect(Array.from(rig.positions ?? [])).toEqual(near(FIGURE.positions));
  expect(rig.report).toMatchObject({ up: '-z', front: '+y' });
});

test('without a height, upright keeps the size', async () => {
  const { rig } = await rigger.rig(LYING_FIGURE, { ...LYING, body: 'creature', upright: true });
  expect(Array.from(rig.positions ?? [], (at) => at / 100)).toEqual(near(FIGURE.positions));
});

test('normals, tangents, morph targets and cameras go with the mesh', async () => {
  const figure = (matrix?: number[]) => {
    const fixture = new Fixture();
    const each = (...values: number[]) => Array.from({ length: VERTEX_COUNT }, () => values).flat();
    fixture.primitive.attributes.TANGENT = fixture.add(each(0, 0, 1, -1), 'VEC4');
    fixture.primitive.targets = [{ POSITION: fixture.add(each(0, 0, 0.1), 'VEC3') }];
    return fixture.with({
      cameras: [{ type: 'perspective', perspective: { yfov: 1, znear: 0.1 } }],
      nodes: [
        { name: 'Figure', mesh: 0, children: [1], matrix },
        { name: 'Camera', camera: 0, translation: [0, 1, 5] },
      ],
    });
  };
  const { glb } = await rigger.rig(figure(PLACE.toArray()).bytes(), { ...LYING, height: 1.8 });
  await expectValid(glb);
  await expectSameLook(glb, figure().bytes(), 0.01);
  const root = (await read(glb)).getRoot();
  const primitive = root.listMeshes()[0]?.listPrimitives()[0];
  expect(primitive?.getAttribute('TANGENT')?.getElement(5, [])).toEqual(near([0, 0, 1, -1]));
  expect(primitive?.listTargets()[0]?.getAttribute('POSITION')?.getElement(5, [])).toEqual(near([0, 0, 0.1]));
  const camera = root.listNodes().find((node) => node.getCamera());
  expect(camera?.getWorldTranslation()).toEqual(near([0, 1, 5]));
});

test('a moved character is posed, reweighted and exported as moved, even by a new worker', async () => {
  const character = await rigger.open(LYING_FIGURE);
  const rig = await character.rig({ ...LYING, height: 1.8 });
  const controller = new AbortController();
  const cancelled = character.rig({ signal: controller.signal, onProgress: () => controller.abort() });
  await expect(cancelled).rejects.toMatchObject({ code: 'CANCELLED' });

  expect(Array.from(await character.pose({}))).toEqual(near(FIGURE.positions));
  const again = await character.reweight(rig.joints, { method: 'geometric' });
  expect(again.positions).toEqual(rig.positions);
  const strongest = (indices: Uint16Array) => rowsOf(indices, 4).map(([joint]) => joint);
  // The far ends of the arms, which no rounding can hand to another bone.
  const ends = rowsOf(FIGURE.positions).map(([x = 0]) => Math.abs(x) > 0.8);
  const atEnds = (indices: Uint16Array) => strongest(indices).filter((_, vertex) => ends[vertex]);
  expect(atEnds(again.skinIndices)).toEqual(atEnds(rig.skinIndices));
  const written = (await read(await character.export())).getRoot().listMeshes()[0]?.listPrimitives()[0];
  expect(written?.getAttribute('POSITION')?.getArray()).toEqual(rig.positions);

  await character.rig(LYING);
  expect(Array.from(await character.pose({}))).toEqual(near(LYING_FIGURE.positions));
  character.dispose();
});

test.each([
  [{ method: 'geometric', body: 'humanoid', rest: 't' }, /option `rest` was ignored: the geometric method/],
  [{ body: 'creature', names: 'vrm', fingers: 0 }, /options `names` and `fingers` were ignored: a creature/],
] as const)('%o warns, and moves nothing', async (options, warning) => {
  const { rig } = await rigger.rig(FIGURE, options);
  expect(rig.report.warnings).toContainEqual(expect.stringMatching(warning));
  expect(rig.positions).toBeUndefined();
});
