import { Document, NodeIO } from '@gltf-transform/core';
import type { Vector } from 'marrow-rig';
import { Quaternion, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { beast, glbOf } from './support/capsule-rigs.js';
import { figureObj } from './support/figure.js';
import { expectValid, read, sharedRigger } from './support/inspect.js';
import { LIMBS, person, positionOf } from './support/person.js';

const rigger = sharedRigger();
const POSED = person(LIMBS.bent);

/** A T-pose with no mesh, as Blender writes one: in centimetres and Z up, under an armature that undoes both. */
function armature(nameOf: (name: string, index: number) => string): Promise<Uint8Array> {
  const document = new Document();
  const skin = document.createSkin();
  const holder = document
    .createNode('Armature')
    .setScale([0.01, 0.01, 0.01])
    .setRotation([-Math.SQRT1_2, 0, 0, Math.SQRT1_2]);
  document.createScene().addChild(holder);
  const chain = (parent: typeof holder, steps: Record<string, Vector>) =>
    Object.entries(steps).reduce((above, [name, offset]) => {
      const node = document.createNode(nameOf(name, skin.listJoints().length)).setTranslation(offset);
      above.addChild(node);
      skin.addJoint(node);
      return node;
    }, parent);
  const hips = chain(holder, { hips: [0, 0, 60] });
  const chest = chain(hips, { spine: [0, 0, 10], chest: [0, 0, 20] });
  chain(chest, { neck: [0, 0, 8], head: [0, 0, 6], head_end: [0, 0, 14] });
  for (const [side, x] of Object.entries({ L: 1, R: -1 })) {
    chain(chest, {
      [`upper_arm.${side}`]: [12 * x, 0, 3],
      [`forearm.${side}`]: [18 * x, 0, 0],
      [`hand.${side}`]: [16 * x, 0, 0],
    });
    chain(hips, {
      [`thigh.${side}`]: [6 * x, 0, -2],
      [`shin.${side}`]: [0, 0, -27],
      [`foot.${side}`]: [0, 0, -27],
    });
  }
  return new NodeIO().writeBinary(document);
}

async function jointsOf(glb: Uint8Array) {
  return (await read(glb)).getRoot().listSkins()[0]?.listJoints() ?? [];
}

const outline = async (glb: Uint8Array) =>
  (await jointsOf(glb)).map((joint) => [joint.getName(), joint.getParentNode()?.getName()]);

test('a named skeleton is fitted to a posed body, and keeps its names, hierarchy and axes', async () => {
  const skeleton = await armature((name) => name);
  const { glb, rig } = await rigger.rig(POSED, { skeleton, twist: true });
  await expectValid(glb);
  expect(await outline(glb)).toEqual(await outline(skeleton));
  expect(positionOf(rig.joints, 'forearm.L').distanceTo(new Vector3(...LIMBS.bent[1]))).toBeLessThan(0.08);
  expect(rig.report.warnings.join()).toContain('`twist` was ignored');

  // The left arm's bones ran along +X, and the hips were not turned under their armature.
  const joints = await jointsOf(glb);
  const hand = joints.find((joint) => joint.getName() === 'hand.L');
  expect(new Vector3(...(hand?.getTranslation() ?? [])).angleTo(new Vector3(1, 0, 0))).toBeLessThan(0.05);
  expect(new Quaternion(...(joints[0]?.getRotation() ?? [])).angleTo(new Quaternion())).toBeLessThan(0.2);
  expect(joints[0]?.getTranslation()[2]).toBeGreaterThan(80);
});

test('it follows the mesh to its rest pose and height', async () => {
  const skeleton = await armature((name) => name);
  const { glb, rig } = await rigger.rig(POSED, { skeleton, rest: 't', height: 9 });
  await expectValid(glb);
  expect(
    positionOf(rig.joints, 'hand.L').distanceTo(new Vector3(...LIMBS.level[2]).multiplyScalar(5)),
  ).toBeLessThan(0.6);
});

test('a skeleton with meaningless names is fitted as a humanoid, and one that is none says so', async () => {
  const { rig } = await rigger.rig(person(), {
    skeleton: await armature((name, index) => (name === 'shin.L' ? 'k' : `b${index}`)),
  });
  const [x, y] = positionOf(rig.joints, 'k').toArray();
  expect(x).toBeCloseTo(0.11, 1);
  expect(Math.abs(y - 0.5)).toBeLessThan(0.06);
  const { report } = (await rigger.rig(person(), { skeleton: await glbOf(beast(2)) })).rig;
  expect(report.warnings.join()).toContain('fitted by shape');
});

test('a file with no skeleton is refused by its own name', () =>
  expect(rigger.rig(POSED, { skeleton: { name: 'bones.obj', data: figureObj() } })).rejects.toMatchObject({
    code: 'NO_SKELETON',
    message: expect.stringContaining('"bones.obj" cannot be used'),
  }));
