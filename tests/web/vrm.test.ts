import { type VRM, VRMLoaderPlugin } from '@pixiv/three-vrm';
import type { Character } from 'marrow-rig';
import { Box3, type SkinnedMesh, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { beforeAll, expect, test } from 'vitest';
import { beast } from './support/beast.js';
import { FIGURE } from './support/figure.js';
import { HEIGHT, heroSkeleton, openHero } from './support/hero.js';
import { expectValid, jsonOf, sharedRigger } from './support/inspect.js';
import { LIMBS, person } from './support/person.js';
import { positionOfNode } from './support/player.js';
import { GEOMETRIC, openPerson } from './support/rigged-person.js';

const rigger = sharedRigger();
let hero: Character;

beforeAll(async () => {
  hero = await openHero(rigger, { materials: [{}] });
});

async function load(bytes: Uint8Array) {
  const loader = new GLTFLoader().register((parser) => new VRMLoaderPlugin(parser));
  const vrm: VRM = (await loader.parseAsync(bytes.slice().buffer, '')).userData.vrm;
  const at = (bone: string) => positionOfNode(vrm.humanoid.getRawBoneNode(bone) ?? undefined);
  const update = () => {
    vrm.update(1 / 60);
    vrm.scene.updateMatrixWorld();
  };
  update();
  return { vrm, at, update, bounds: () => new Box3().setFromObject(vrm.scene, true) };
}

async function expectInT(bytes: Uint8Array): Promise<void> {
  await expectValid(bytes);
  const { at, bounds } = await load(bytes);
  expect(at('leftHand').sub(at('leftUpperArm')).normalize().x).toBeGreaterThan(0.99);
  expect(at('rightHand').sub(at('rightUpperArm')).normalize().x).toBeLessThan(-0.99);
  expect(at('leftToes').z).toBeGreaterThan(at('leftFoot').z);
  expect(bounds().min.y).toBeCloseTo(0, 2);
  expect(bounds().max.y).toBeCloseTo(HEIGHT, 1);
}

test('three-vrm loads it in a T, poses it, blinks and swings its tail', async () => {
  const bytes = await hero.export({ format: 'vrm' });
  await expectInT(bytes);
  const { vrm, at, update, bounds } = await load(bytes);
  vrm.humanoid.getNormalizedBoneNode('leftUpperArm')?.rotateZ(Math.PI / 2);
  vrm.expressionManager?.setValue('blink', 1);
  update();
  expect(at('leftHand').sub(at('leftUpperArm')).normalize().y).toBeGreaterThan(0.99);
  expect(bounds().max.y).toBeGreaterThan(2);
  expect((vrm.scene.getObjectByProperty('isSkinnedMesh', true) as SkinnedMesh).morphTargetInfluences).toEqual(
    [1],
  );

  const tip = () => positionOfNode(vrm.scene.getObjectByName('tail_2_end')).sub(at('hips'));
  const resting = tip();
  expect(resting.distanceTo(new Vector3(0, 0, -0.3))).toBeLessThan(0.01);
  vrm.scene.position.x += 0.1;
  update();
  expect(tip().x).toBeLessThan(-0.02);
  for (let frame = 0; frame < 300; frame++) update();
  expect(tip().distanceTo(resting)).toBeLessThan(0.002);
});

test('it warns only when nothing on it swings', async () => {
  const warningsOf = async (character: Character) => {
    const warnings: string[] = [];
    await character.export({ format: 'vrm', onWarning: (warning) => warnings.push(warning) });
    return warnings.join();
  };
  const tailless = await openHero(rigger);
  await tailless.editJoints([{ kind: 'delete', joint: 'tail_1', children: true }], GEOMETRIC);
  expect(await warningsOf(tailless)).toContain('swings');
  expect(await warningsOf(hero)).not.toContain('swings');
});

test("another program's skeleton, in centimetres and lying down, is stood in a T by its nodes", async () => {
  const lay = ([x = 0, y = 0, z = 0]: ArrayLike<number> & Iterable<number>) =>
    [100 * x, -100 * z, 100 * y] as [number, number, number];
  const { positions, indices } = person(LIMBS.bent);
  const laid = Array.from({ length: positions.length / 3 }, (_, vertex) =>
    lay(Array.from(positions).slice(3 * vertex, 3 * vertex + 3)),
  );
  const joints = heroSkeleton(LIMBS.bent).map(({ name, parent, position, deforms }) => ({
    name: name.replace('mixamorig:', 'Character1_'),
    parent,
    position: lay(position),
    rotation: [0, 0, 0, 1] as [number, number, number, number],
    deforms,
  }));
  const { character } = await openPerson(rigger, { positions: laid.flat(), indices }, joints);
  const { bytes } = await rigger.animate(await character.export({ format: 'fbx' }), {
    motions: ['idle'],
    format: 'vrm',
  });
  await expectInT(bytes);
});

test("it carries the user's terms, the strictest by default, and keeps them through another rig", async () => {
  const warnings: string[] = [];
  const plain = await load(
    await hero.export({ format: 'vrm', onWarning: (warning) => warnings.push(warning) }),
  );
  expect(plain.vrm.meta).toMatchObject({
    name: 'hero',
    avatarPermission: 'onlyAuthor',
    allowRedistribution: false,
  });
  expect(warnings.join()).toMatch(/`author`.*`licence`.*lips/);

  const shared = await hero.export({ format: 'vrm', title: '<b>"Ada"', author: 'Åsa', licence: 'cc-by-nc' });
  const meta = {
    name: '<b>"Ada"',
    authors: ['Åsa'],
    commercialUsage: 'personalNonProfit',
    creditNotation: 'required',
    allowRedistribution: true,
    otherLicenseUrl: 'https://creativecommons.org/licenses/by-nc/4.0/',
  };
  expect((await load(shared)).vrm.meta).toMatchObject(meta);
  const again = await rigger.open({ name: 'ada.vrm', data: shared });
  await again.reweight(heroSkeleton(LIMBS.level), GEOMETRIC);
  expect(jsonOf(await again.export()).extensions).toBeUndefined();
  expect((await load(await again.export({ format: 'vrm' }))).vrm.meta).toMatchObject(meta);
  const { bytes } = await rigger.skin(shared, {
    ...GEOMETRIC,
    format: 'vrm',
    licence: { avatarPermission: 'everyone' },
  });
  await expectInT(bytes);
  expect((await load(bytes)).vrm.meta).toMatchObject({
    authors: ['Åsa'],
    avatarPermission: 'everyone',
    otherLicenseUrl: undefined,
  });
});

test('a VRM whose joints have no standard names can be animated again', async () => {
  const { bytes } = await rigger.rig(FIGURE, { ...GEOMETRIC, body: 'humanoid', format: 'vrm' });
  const animated = await rigger.animate(bytes, { motions: ['idle'], format: 'vrm' });
  expect((await load(animated.bytes)).vrm.humanoid.getRawBoneNode('leftHand')).not.toBeNull();
});

test('a creature, and a mesh asked to be splats, are refused with the reason', async () => {
  await expect(rigger.rig(beast(), { ...GEOMETRIC, format: 'vrm' })).rejects.toMatchObject({
    code: 'WRONG_BODY',
    message: expect.stringMatching(/must be a humanoid.*quadruped.*GLB or FBX/),
  });
  await expect(hero.export({ format: 'ply' })).rejects.toMatchObject({ code: 'UNSUPPORTED_FORMAT' });
});
