/** Rigs and clips from other programs, whose names and placeholders cannot be trusted. */
import { NodeIO } from '@gltf-transform/core';
import type { AnimateOptions } from 'marrow-rig';
import { Matrix4 } from 'three';
import { expect, test } from 'vitest';
import {
  ARM,
  type Bone,
  beast,
  bvhOf,
  FOOT,
  type Frame,
  glbOf,
  human,
  RIGHT,
  SHIN,
  THIGH,
} from './support/capsule-rigs.js';
import { marrow } from './support/command.js';
import { bytesOf } from './support/figure.js';
import { read, sharedRigger } from './support/inspect.js';
import { lowestOf, openRigged, play, positionOfNode, shownVertices, slideOf } from './support/player.js';
import { largestGap } from './support/rigged-person.js';
import { scratchFolder } from './support/scratch.js';

const rigger = sharedRigger();
const renamed = (bones: Bone[], nameOf: (name: string, index: number) => string) =>
  bones.map((bone, index) => ({ ...bone, name: nameOf(bone.name, index) }));
const numbered = (bones: Bone[]) =>
  renamed(bones, (name, index) => `Bone.${index}${name.endsWith('_end') ? '_end' : ''}`);

async function midStride(glb: Uint8Array, options: AnimateOptions = { motions: ['walk'] }) {
  const made = await rigger.animate(glb, options);
  return shownVertices(made.glb, made.clips[0]?.name, 0.3);
}

const PERSON = await glbOf(human());
const JAPANESE =
  '腰 上半身 上半身2 首 頭 {Side}肩 {Side}腕 {Side}ひじ {Side}手首 {Side}足 {Side}ひざ {Side}足首 {Side}つま先';

test.each(
  Object.entries({
    numbered: numbered(human()),
    Japanese: renamed(human(JAPANESE), (name) => name.replace('Left', '左').replace('Right', '右')),
    swapped: renamed(human(), (name) =>
      name.replace(/Left|Right/, (side) => (side === 'Left' ? 'Right' : 'Left')),
    ),
    suffixed: renamed(human(), (name, index) =>
      index % 2 && !name.endsWith('_end') ? `${name}_0${index}` : name,
    ),
  }),
)('%s names walk as clean ones do', async (_, bones) => {
  expect(largestGap(await midStride(await glbOf(bones)), await midStride(PERSON))).toBeLessThan(0.02);
});

test('a numbered skeleton that faces +X walks that way', async () => {
  const glb = await glbOf(numbered(human()), { armature: new Matrix4().makeRotationY(Math.PI / 2) });
  const player = await play((await rigger.animate(glb, { motions: ['walk'], rootMotion: true })).glb);
  const [from, to] = player.sample(2, ({ joints }) => positionOfNode(joints[0]));
  expect(Number(to?.x) - Number(from?.x)).toBeGreaterThan(0.8);
});

test('an identity inverse bind on a joint without weight is not believed', async () => {
  const document = await read(PERSON);
  document
    .getRoot()
    .listSkins()[0]
    ?.getInverseBindMatrices()
    ?.setElement(ARM + 3, new Matrix4().elements);
  const glb = await new NodeIO().writeBinary(document);
  expect(largestGap(await midStride(glb), await midStride(PERSON))).toBeLessThan(1e-3);
});

test('feet that hang from an IK root go with their legs', async () => {
  const bones = human().map((bone, index) =>
    [FOOT, FOOT + RIGHT].includes(index) ? { ...bone, parent: 0 } : bone,
  );
  const player = await play((await rigger.animate(await glbOf(bones), { motions: ['walk'] })).glb);
  const places = player.sample(
    9,
    ({ joints }) => [positionOfNode(joints[SHIN]), positionOfNode(joints[FOOT])] as const,
  );
  for (const [knee, foot] of places) expect(knee.distanceTo(foot)).toBeCloseTo(0.42, 2);
  expect(Math.max(...places.map(([, foot]) => Math.abs(foot.z)))).toBeGreaterThan(0.2);
});

test('a quadruped whose spine runs back from its shoulders plants all four feet', async () => {
  // Turned about, its spine leads to its rump and its tail is its neck.
  const names: Record<string, string> = { tail: 'b', neck: 'c', head: 'd' };
  const bones = renamed(beast(2), (name) =>
    name.replace(/^(tail|neck|head)/, (word) => String(names[word])),
  ).map(({ at: [x, y, z], name, parent }): Bone => ({ name, parent, at: [x, y, -z] }));
  const glb = await glbOf(bones);
  const { limbs } = (await (await openRigged(rigger, glb)).saved())?.rig ?? { limbs: [] };
  expect(limbs.filter(({ kind }) => kind === 'leg')).toHaveLength(4);
  const player = await play((await rigger.animate(glb, { motions: ['walk'], rootMotion: true })).glb);
  const frames = player.sample(40, ({ vertices }) => vertices());
  expect(slideOf(frames, lowestOf(frames.flat()), 0.002)).toBeLessThan(0.02);
});

test('a bone map corrects a rig and a clip, from the library and as JSON', async () => {
  const bones = numbered(human());
  const [glb, wave] = [await glbOf(bones), [{ angles: {} }, { angles: { [ARM]: [0, 0, 60] } }] as Frame[]];
  const character = await openRigged(rigger, glb);
  expect(await character.boneMap()).toMatchObject({
    leftUpperArm: `Bone.${ARM}`,
    leftUpperLeg: `Bone.${THIGH}`,
  });
  await character.setBoneMap({ head: 'Bone.3' });
  expect((await character.boneMap()).head).toBe('Bone.3');
  await expect(character.setBoneMap({ nose: 'Bone.3' })).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
  await expect(character.setBoneMap({ head: 'Nope' })).rejects.toThrow(/"Nope" is no joint/);

  const sides = ['Shoulder', 'UpperArm', 'LowerArm', 'Hand'].flatMap((bone, step) => [
    [`right${bone}`, `Bone.${ARM - 1 + step}`],
    [`left${bone}`, `Bone.${ARM - 1 + RIGHT + step}`],
  ]);
  const clipMap = Object.fromEntries(sides);
  const clip = { name: 'wave.bvh', data: bytesOf(bvhOf(bones, wave)) };
  expect((await character.retarget(clip, { clipMap })).clipMap).toMatchObject(clipMap);

  const folder = scratchFolder({
    'a.glb': glb,
    'wave.bvh': clip.data,
    'map.json': '\ufeff{"head": "Nope"}',
    'bad.json': '[]',
  });
  const run = (flags: string) => marrow(folder, `animate a.glb -o b.glb --clip wave.bvh ${flags}`);
  for (const flag of ['--bone-map', '--clip-map'])
    expect(run(`${flag} map.json`).stderr).toContain('"Nope" is no joint');
  expect(run('--bone-map bad.json')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"bad.json" cannot be read'),
  });
});

test('an in-place walk gets its travel from its feet, and loses it again', async () => {
  const travelOf = async (clip: Uint8Array, rootMotion: boolean) => {
    const { offsets = [] } = (await rigger.animate(PERSON, { clip, rootMotion })).clips[0] ?? {};
    return Number(offsets.at(-1)) - Number(offsets[2]);
  };
  const walk = async (rootMotion: boolean) =>
    (await rigger.animate(PERSON, { motions: ['walk'], rootMotion })).glb;
  const stride = await travelOf(await walk(true), true);
  expect(stride).toBeGreaterThan(0.8);
  expect((await travelOf(await walk(false), true)) / stride).toBeCloseTo(1, 0.7);
  expect(Math.abs(await travelOf(await walk(true), false))).toBeLessThan(0.02);
});
