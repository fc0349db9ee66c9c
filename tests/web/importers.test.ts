import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'fast-png';
import type { Character, Clip, Rig } from 'marrow-rig';
import { beforeAll, expect, test } from 'vitest';
import { bytesOf } from './support/figure.js';
import { dataUri, HEIGHT, openHero, PAINT, PAINT_PNG, skinAt } from './support/hero.js';
import {
  gapBetween,
  type InBlender,
  openInAssimp,
  openInAutodesk,
  openInBlender,
} from './support/importers.js';
import { expectValid, sharedRigger } from './support/inspect.js';
import { openRigged } from './support/player.js';
import { GEOMETRIC, largestGap } from './support/rigged-person.js';
import { scratchFolder } from './support/scratch.js';

const TOLERANCE = 0.001 * HEIGHT;
const KEYS = [0, 14, 38];
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
// A box with a dart for a lid, which is concave, and a five-sided roof. Neighbours start at the same corner.
const HUT = `v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nv 0 2 0\nv 1 2 0\nv 0.3 2 0.3\nv 0 2 1\nv 0.5 2.5 0
f 1 2 3 4\nf 1 4 8 5\nf 1 5 9 6 2\nf 2 6 7 3\nf 3 7 8 4\nf 8 7 6 5\nf 8 5 9\n`;

const rigger = sharedRigger();
let hero: Character;
let walk: Clip;
let parents: Record<string, string>;

const parentsOf = ({ joints }: Rig) =>
  Object.fromEntries(joints.map(({ name, parent }) => [name, joints[parent]?.name ?? '']));

beforeAll(async () => {
  hero = await openHero(rigger);
  walk = await hero.motion('walk', { rootMotion: true });
  parents = parentsOf(await hero.touchWeights([]));
});

const timesOf = ({ times }: Clip) => KEYS.map((key) => Number(times[key]));

async function expectPosed(frames: number[][], character: Character, clip: Clip): Promise<void> {
  for (const [at, time] of timesOf(walk).entries()) {
    const key = clip.times.findIndex((own) => Math.abs(own - time) < 1e-4);
    expect(gapBetween(frames[at] ?? [], await skinAt(character, clip, key))).toBeLessThan(TOLERANCE);
  }
}

/** The rig and the clip that a file has, as Marrow reads them. */
async function reopen(bytes: Uint8Array) {
  const character = await openRigged(rigger, bytes);
  const { rig, clips } = (await character.saved()) as { rig: Rig; clips: Clip[] };
  return { character, rig, clip: clips[0] as Clip };
}

test.each([false, true])(
  'Blender finds the same bones, size, texture, shapes, quads and motion in every file, with its new FBX importer: %s',
  async (isNative) => {
    const blinking = { ...walk, shapes: { Blink: walk.times.map((time) => time / 2) } };
    const clips = [blinking];
    const hut = await rigger.rig({ name: 'hut.obj', data: bytesOf(HUT) }, GEOMETRIC);
    const files = {
      'hero.glb': await hero.export({ clips }),
      'hero.fbx': await hero.export({ clips, format: 'fbx' }),
      'unreal.fbx': await hero.export({ clips, for: 'unreal' }),
      'blender.fbx': await hero.export({ clips, for: 'blender' }),
      // By way of a GLB, which has only triangles.
      'hut.fbx': await (await openRigged(rigger, hut.glb)).export({ format: 'fbx' }),
    };
    const folder = scratchFolder(files);
    const saveAs = join(folder, 'saved.fbx');
    const tasks = Object.keys(files).map((name) => ({
      file: join(folder, name),
      times: timesOf(walk),
      isNative,
    }));
    const [glb, fbx, unreal, blender, quads] = openInBlender(
      folder,
      tasks.map((task, at) => (at === 0 ? { ...task, saveAs } : task)),
    ) as [InBlender, InBlender, InBlender, InBlender, InBlender];

    for (const found of [glb, fbx]) {
      expect(found.parents).toEqual(parents);
      expect(found.shapes).toEqual(['Blink']);
      expect(found.pictures).toEqual([[...PAINT.slice(8), ...PAINT.slice(0, 8)]]);
      await expectPosed(found.frames, hero, blinking);
    }
    expect(fbx.faces).toEqual(glb.faces);
    expect(largestGap(fbx.uvs, glb.uvs)).toBeLessThan(1e-5);
    expect(quads.faces).toEqual({ 3: 1, 4: 5, 5: 1 });

    const mannequin = await reopen(await hero.export({ clips, for: 'unreal', format: 'glb' }));
    await expectPosed(unreal.frames, mannequin.character, mannequin.clip);
    const withoutTips = Object.entries(parentsOf(mannequin.rig)).filter(([name]) => !name.includes('_end'));
    expect(unreal.parents).toEqual(Object.fromEntries(withoutTips));
    expect(largestGap(blender.transform, IDENTITY)).toBeLessThan(1e-6);
    expect(blender.parents).toMatchObject({ 'forearm.L': 'upper_arm.L', 'f_index.01.R': 'hand.R' });

    // Blender's own FBX has a scale of 100 on its armature, and compressed arrays.
    const saved = await reopen(readFileSync(saveAs));
    expect(parentsOf(saved.rig)).toMatchObject(parents);
    expect(saved.character.shapes).toMatchObject([{ name: 'Blink' }]);
    const take = { ...saved.clip, shapes: { Blink: saved.clip.times.map((time) => time / 2) } };
    await expectPosed(glb.frames, saved.character, take);
    await expectValid(await saved.character.export(), ['ACCESSOR_JOINTS_USED_ZERO_WEIGHT']);
  },
);

test.each(['glb', 'fbx'] as const)(
  'Assimp finds the same bones, size, texture and motion in the %s',
  async (format) => {
    const name = `hero.${format}`;
    const found = openInAssimp(
      scratchFolder({ [name]: await hero.export({ clips: [walk], format }) }),
      name,
      timesOf(walk),
    );
    const { 'mixamorig:Hips': _, ...belowHips } = parents;
    expect(found.parents).toMatchObject(belowHips);
    expect(found.pictures).toEqual([Buffer.from(PAINT_PNG)]);
    await expectPosed(found.frames, hero, walk);
  },
);

test("both of Blender's importers link the maps of roughness and metalness, and no alpha for an opaque material", async () => {
  const pbr = { baseColorTexture: { index: 0 }, metallicRoughnessTexture: { index: 0 } };
  const painted = await openHero(rigger, {
    images: [{ uri: dataUri(encode({ width: 1, height: 1, data: Uint8Array.of(9, 99, 199, 0) })) }],
    materials: [{ pbrMetallicRoughness: pbr }],
  });
  const folder = scratchFolder({ 'a.fbx': await painted.export({ format: 'fbx' }) });
  const found = openInBlender(
    folder,
    [false, true].map((isNative) => ({ file: join(folder, 'a.fbx'), times: [], isNative })),
  );
  for (const { linked } of found)
    expect(linked.filter((input) => input !== 'Normal')).toEqual(['Base Color', 'Metallic', 'Roughness']);
});

test("Autodesk's SDK finds the same bones, size, shapes and motion in the FBX", async () => {
  const folder = scratchFolder({ 'hero.fbx': await hero.export({ clips: [walk], format: 'fbx' }) });
  const found = await reopen(openInAutodesk(folder, 'hero.fbx'));
  expect(parents).toMatchObject(parentsOf(found.rig));
  expect(found.character.shapes).toHaveLength(1);
  const frames = await Promise.all(KEYS.map(async (key) => [...(await skinAt(hero, walk, key))]));
  await expectPosed(frames, found.character, found.clip);
});
