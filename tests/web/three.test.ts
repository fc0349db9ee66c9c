import { createRigger, type Pose } from 'marrow-rig';
import { type RiggedObject, rigObject } from 'marrow-rig/three';
import {
  AnimationMixer,
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  Group,
  InstancedMesh,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  Scene,
  SkinnedMesh,
  Vector3,
} from 'three';
import { afterAll, expect, test } from 'vitest';
import { FIGURE } from './support/figure.js';

const rigger = createRigger();
const QUICK = { rigger, method: 'geometric', up: '+y', front: '+z' } as const;
afterAll(() => rigger.dispose());

/** Boxes that share one geometry, nested, mirrored and unevenly scaled, somewhere in a scene. */
function boxFigure(): Group {
  const [cube, material] = [new BoxGeometry(1, 1, 1, 3, 6, 2), new MeshBasicMaterial()];
  const box = (name: string, centre: number[], size: number[]) => {
    const mesh = Object.assign(new Mesh(cube, material), { name });
    mesh.position.fromArray(centre);
    mesh.scale.fromArray(size);
    return mesh;
  };
  const side = () =>
    new Group().add(
      box('arm', [0.5, 1.45, 0], [0.7, 0.1, 0.1]),
      box('leg', [0.13, 0.45, 0], [0.14, 0.9, 0.14]),
    );
  const right = side();
  right.scale.x = -1;
  const trunk = box('trunk', [0, 1.2, 0], [0.4, 0.7, 0.24]).add(box('Head', [0, 0.65, 0], [0.5, 0.45, 0.8]));
  const figure = new Group().add(trunk, side(), right);
  figure.position.set(4, 1, -2);
  figure.rotation.set(0.3, 1, 0);
  figure.scale.set(2, 2.4, 2);
  new Scene().add(figure);
  return figure;
}

function meshesOf(object: Object3D): Mesh[] {
  return object.getObjectsByProperty('isMesh', true) as Mesh[];
}

/** Every vertex as Three.js draws it, in the world. */
function drawn(object: Object3D): Vector3[] {
  object.updateMatrixWorld(true);
  return meshesOf(object).flatMap((mesh) =>
    Array.from({ length: mesh.geometry.getAttribute('position').count }, (_, vertex) =>
      mesh.getVertexPosition(vertex, new Vector3()).applyMatrix4(mesh.matrixWorld),
    ),
  );
}

const gap = (one: Vector3[], other: Vector3[]) =>
  Math.max(...one.map((point, at) => point.distanceTo(other[at] ?? new Vector3(Number.NaN))));

/** The same by Marrow's own skinning. */
async function posed({ character, armature }: RiggedObject, pose: Pose): Promise<Vector3[]> {
  const xyz = await character.pose(pose);
  return Array.from({ length: xyz.length / 3 }, (_, at) =>
    armature.localToWorld(new Vector3().fromArray(xyz, 3 * at)),
  );
}

test('an object is rigged where it stands, plays as the core skins it, and can be put back', async () => {
  const figure = boxFigure();
  const [before, originals] = [drawn(figure), meshesOf(figure)];
  const circular = { figure };
  Object.assign(originals[0] ?? {}, { userData: circular });
  const rigged = await rigObject(figure, QUICK);
  expect(rigged.object).toBe(figure);
  expect(meshesOf(figure)).toEqual(rigged.meshes);
  expect(rigged.meshes.map(({ uuid, material }) => [uuid, material])).toEqual(
    originals.map(({ uuid, material }) => [uuid, material]),
  );
  expect(rigged.meshes[0]).toBeInstanceOf(SkinnedMesh);
  expect(rigged.meshes[0]?.userData).toBe(circular);
  expect(gap(drawn(figure), before)).toBeLessThan(1e-5);

  // A mesh has this name too, and must not take the bone's track.
  const [hips, head] = [rigged.rig.trunk.hips, rigged.rig.trunk.head].map(
    (at) => rigged.rig.joints[at]?.name ?? '',
  );
  if (head !== 'Head')
    rigged.setRig(await rigged.character.editJoints([{ kind: 'rename', joint: head ?? '', name: 'Head' }]));
  const pose: Pose = {
    rotations: { Head: [0.6, 0, 0, 0.8], [hips ?? '']: [0, 0, 0.28, 0.96] },
    offset: [0.1, 0.2, 0.3],
  };
  const expected = await posed(rigged, pose);
  expect(gap(expected, before)).toBeGreaterThan(1);
  const keys = [
    { time: 0, pose: { rotations: {} } },
    { time: 1, pose },
    { time: 2, pose },
  ];
  const mixer = new AnimationMixer(figure);
  mixer.clipAction(rigged.toAnimationClip(await rigged.character.clipFromPoses('bow', keys))).play();
  mixer.setTime(1);
  expect(gap(drawn(figure), expected)).toBeLessThan(1e-4);
  mixer.stopAllAction();
  rigged.setPose(pose);
  expect(gap(drawn(figure), expected)).toBeLessThan(1e-4);

  rigged.restore();
  expect(meshesOf(figure).every((mesh, at) => mesh === originals[at])).toBe(true);
  expect(figure.children).toHaveLength(3);
  expect(originals[0]?.geometry.hasAttribute('skinWeight')).toBe(false);
  expect(gap(drawn(figure), before)).toBe(0);
});

test('a lone mesh is replaced in its parent, and rigging again replaces the skeleton', async () => {
  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(FIGURE.positions, 3));
  const mesh = new Mesh(geometry.setIndex([...FIGURE.indices]).toNonIndexed());
  mesh.position.x = 3;
  const scene = new Scene().add(mesh, new Group());
  const before = drawn(scene);
  const first = await rigObject(mesh, { method: 'geometric' });
  expect(scene.children[0]).toBe(first.object);
  const second = await rigObject(first.object, QUICK);
  expect(scene.getObjectsByProperty('isBone', true)).toHaveLength(second.rig.joints.length);
  expect(gap(drawn(scene), before)).toBeLessThan(1e-5);
  second.restore();
  first.restore();
  expect(scene.children[0]).toBe(mesh);
});

test('what cannot be done in place is refused or reported, and a cancel leaves the object alone', async () => {
  const figure = boxFigure();
  await expect(rigObject(new Group(), QUICK)).rejects.toMatchObject({ code: 'NO_TRIANGLES' });
  await expect(rigObject(figure, { ...QUICK, rest: 't' } as never)).rejects.toThrow(
    'rest cannot apply in place',
  );
  const running = new AbortController();
  const cancelled = rigObject(figure, {
    ...QUICK,
    signal: running.signal,
    onProgress: () => running.abort(),
  });
  await expect(cancelled).rejects.toMatchObject({ code: 'CANCELLED' });
  expect(figure.getObjectsByProperty('isSkinnedMesh', true)).toEqual([]);

  figure.add(Object.assign(new InstancedMesh(new BoxGeometry(), undefined, 2), { name: 'rivets' }));
  const { rig, meshes } = await rigObject(figure, { ...QUICK, include: ({ name }) => name !== 'Head' });
  expect(rig.report.warnings).toContainEqual(expect.stringContaining('rivets'));
  expect(meshes.map(({ name }) => name)).toEqual(['trunk', 'arm', 'leg', 'arm', 'leg']);
});
