/** Files that hold more than one body. */
import type { MeshInput } from 'marrow-rig';
import { BoxGeometry } from 'three';
import { expect, test } from 'vitest';
import { expectValid, jsonOf, sharedRigger } from './support/inspect.js';
import { person } from './support/person.js';
import { GEOMETRIC } from './support/rigged-person.js';
import { coupleOf, mapped, sceneOf } from './support/scene.js';

const rigger = sharedRigger();
const box = new BoxGeometry(2, 2, 1).translate(0, 1, 0);
const BOX: MeshInput = { positions: box.getAttribute('position').array, indices: box.index?.array };
const nodeNamed = (glb: Uint8Array, name: string) => jsonOf(glb).nodes?.find((node) => node.name === name);

test('a collider and a lower level do not shape the rig, and the level is skinned', async () => {
  const { rig: alone } = await rigger.rig(await sceneOf({ Body: person() }), GEOMETRIC);
  const coarse = mapped(person(), (value) => Math.round(value * 20) / 20);
  const { rig, glb } = await rigger.rig(
    await sceneOf({ Body_LOD0: person(), Body_LOD1: coarse, UCX_Body: BOX }),
    GEOMETRIC,
  );
  await expectValid(glb);
  expect(rig.joints).toEqual(alone.joints);
  expect(['Body_LOD0', 'Body_LOD1', 'UCX_Body'].map((name) => nodeNamed(glb, name)?.skin)).toEqual([
    0,
    0,
    undefined,
  ]);
});

test('a mesh gives its name up to a bone', async () => {
  const { rig, glb } = await rigger.rig(await sceneOf({ head: person() }), {
    names: 'blender',
    body: 'creature',
  });
  expect(rig.joints.map(({ name }) => name)).toContain('head');
  expect(nodeNamed(glb, 'head')?.mesh).toBeUndefined();
});

test('two characters get two rigs, and both move in one clip', async () => {
  const couple = await coupleOf(person());
  const { rig, glb } = await rigger.rig(couple, GEOMETRIC);
  await expectValid(glb);
  expect(rig.report.notices).toContainEqual(
    expect.objectContaining({ code: 'SEVERAL_CHARACTERS', values: { count: 2 } }),
  );
  expect(Math.max(...rig.joints.map(({ position }) => position[0]))).toBeLessThan(1);

  const moved = (await rigger.animate(glb, { motions: ['walk'] })).glb;
  await expectValid(moved);
  const { skins = [], animations = [] } = jsonOf(moved);
  expect(animations.map(({ name }) => name)).toEqual(['walk']);
  const driven = animations.flatMap(({ channels }) => channels.map(({ target }) => target.node));
  expect(skins.map(({ joints }) => joints.filter((joint) => driven.includes(joint)).length > 10)).toEqual([
    true,
    true,
  ]);
  expect(
    (await rigger.open((await rigger.rig(couple, { ...GEOMETRIC, format: 'fbx' })).bytes)).characterCount,
  ).toBe(2);
});

test('`character` chooses one, and leaves the other as it is', async () => {
  const couple = await coupleOf(person());
  expect(await rigger.open(couple, { character: 2 })).toMatchObject({ character: 2, characterCount: 2 });
  const { glb } = await rigger.rig(couple, { ...GEOMETRIC, character: 2 });
  expect(['Ann', 'Bo'].map((name) => nodeNamed(glb, name)?.skin)).toEqual([undefined, 0]);
  await expect(rigger.open(couple, { character: 3 })).rejects.toThrow('`character` must be from 1 to 2');
});

test('a scene whose pieces regroup once some are rigged is not refused', async () => {
  const at = (x: number, y: number) => mapped(BOX, (value, axis) => value + ([x, y, y / 10][axis] ?? 0));
  const { glb } = await rigger.rig(await sceneOf({ A: at(0, 0), B: at(3, 0), Above: at(1.4, 9) }), GEOMETRIC);
  await expectValid(glb);
});
