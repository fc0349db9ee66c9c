import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { decode, encode } from 'fast-png';
import type { Character, Clip, RigError, Vector } from 'marrow-rig';
import { Vector3 } from 'three';
import { beforeAll, expect, test } from 'vitest';
import { redKtx2 } from '../site/support/ktx2.js';
import { FbxText, listOf } from './support/fbx-text.js';
import { bytesOf, FIGURE, rowsOf } from './support/figure.js';
import { dataUri, HEIGHT, heroSkeleton, openHero, PAINT, PAINT_PNG, skinAt } from './support/hero.js';
import { gapBetween } from './support/importers.js';
import { expectValid, jsonOf, read, sharedRigger } from './support/inspect.js';
import { LIMBS, person } from './support/person.js';
import { openRigged, play, positionOfNode } from './support/player.js';
import { GEOMETRIC, REST } from './support/rigged-person.js';

const rigger = sharedRigger();
let hero: Character;
let walk: Clip;
let binary: Uint8Array;

beforeAll(async () => {
  hero = await openHero(rigger);
  walk = await hero.motion('walk', { rootMotion: true });
  binary = await hero.export({ format: 'fbx', clips: [walk] });
});

const inCentimetres = (values: ArrayLike<number>) => Array.from(values, (value) => 100 * value);

/** Mixamo's way: centimetres, no rotation in the T-pose, and a skin only if asked. */
function mixamo(hasMesh: boolean) {
  const file = new FbxText();
  const joints = heroSkeleton(LIMBS.level);
  const ids: number[] = [];
  for (const { name, parent, position } of joints) {
    const offset = new Vector3(...position).sub(new Vector3(...(joints[parent]?.position ?? [])));
    ids.push(
      file.addModel(name, 'LimbNode', ids[parent] ?? 0, {
        'Lcl Translation': inCentimetres(offset.toArray()) as Vector,
      }),
    );
  }
  const { positions, indices } = person();
  if (hasMesh) file.addGeometry(file.addModel('Body', 'Mesh', 0), inCentimetres(positions), rowsOf(indices));
  return { file, idOf: (bone: string) => Number(ids[joints.findIndex(({ name }) => name.endsWith(bone))]) };
}

async function picturesOf(fbx: Uint8Array): Promise<number[][]> {
  const document = await read(await (await openRigged(rigger, fbx)).export());
  return document
    .getRoot()
    .listTextures()
    .map((texture) => [...decode(texture.getImage() as Uint8Array).data]);
}

test('its own FBX comes back with the same rig, texture and clip, and takes more clips', async () => {
  const animated = await rigger.animate(binary, { motions: ['wave'], format: 'fbx' });
  await expectValid(animated.glb);
  const character = await openRigged(rigger, animated.bytes);
  const clips = (await character.saved())?.clips ?? [];
  expect(clips.map(({ name }) => name)).toEqual(['walk', 'wave']);
  const [again, before] = [await skinAt(character, clips[0] as Clip, 11), await skinAt(hero, walk, 11)];
  expect(gapBetween(again, before)).toBeLessThan(1e-4 * HEIGHT);
  expect(await picturesOf(animated.bytes)).toEqual([PAINT]);
});

test('units, axes, pivots, pre-rotations and geometric transforms place a mesh', async () => {
  const file = new FbxText({ UpAxis: 2, FrontAxis: 1, FrontAxisSign: -1, UnitScaleFactor: 2.54 });
  const holder = file.addModel('Holder', 'Null', 0, { 'Lcl Scaling': [-2, 2, 2] });
  const model = file.addModel('Figure', 'Mesh', holder, {
    PreRotation: [90, 0, 0],
    RotationPivot: [0, 1, 0],
    GeometricTranslation: [3, 0, 0],
  });
  file.addGeometry(model, FIGURE.positions, rowsOf(FIGURE.indices));
  const character = await rigger.open(file.bytes);
  await character.rig(GEOMETRIC);
  const expected = rowsOf(FIGURE.positions).flatMap(([x = 0, y = 0, z = 0]) =>
    [-(x + 3), y - 1, z - 1].map((value) => 2 * 0.0254 * value),
  );
  expect(gapBetween(await character.pose(REST), expected)).toBeLessThan(1e-6);
  await expectValid(await character.export());
});

test('`skin` binds a mesh to bones that hold no weights yet', async () => {
  const { glb, rig } = await rigger.skin(mixamo(true).file.bytes, GEOMETRIC);
  const wanted = heroSkeleton(LIMBS.level);
  expect(rig.joints.map(({ name }) => name).sort()).toEqual(wanted.map(({ name }) => name).sort());
  const placesOf = (joints: typeof wanted) => joints.flatMap(({ position }) => position);
  expect(gapBetween(placesOf(rig.joints), placesOf(wanted))).toBeLessThan(1e-5);
  expect(new Set(rig.skinIndices).size).toBeGreaterThan(20);
  await expectValid(glb);
});

test("Mixamo's file without skin is a clip, named after the file", async () => {
  const { file, idOf } = mixamo(false);
  file.addTake('Take 001');
  const raised = Array.from({ length: 7 }, (_, frame): Vector => [0, 0, 15 * frame]);
  file.addCurves(file.addTake('mixamo.com'), idOf('LeftArm'), 'Lcl Rotation', raised);
  const { clips } = await hero.retarget({ name: 'Hail Taxi.fbx', data: file.bytes });
  expect(clips.map(({ name, times }) => [name, times.length])).toEqual([['Hail Taxi', 7]]);
  const { joints } = (await play(await (await openRigged(rigger, await bare())).export({ clips }))).at(0.2);
  const at = (bone: string) => positionOfNode(joints.find(({ name }) => name.endsWith(bone)));
  expect(at('LeftForeArm').sub(at('LeftArm')).normalize().y).toBeGreaterThan(0.99);
  await expect(rigger.open(file.bytes)).rejects.toMatchObject({ code: 'NO_TRIANGLES' });
});

/** The hero without a texture, which Three.js cannot load under Node. */
const bare = async () => (await openHero(rigger, { materials: [{}] })).export();

function painted() {
  const file = new FbxText();
  const model = file.addModel('Figure', 'Mesh', 0);
  file.addGeometry(model, FIGURE.positions, rowsOf(FIGURE.indices));
  const material = file.add('Material', 'Material::Skin', '', 'ShadingModel: "phong"', model);
  return { file, material };
}

test('a texture is found only inside the drop, and a missing one is a warning', async () => {
  const { file, material } = painted();
  file.add('Texture', 'Texture::a', '', 'RelativeFilename: "C:\\art\\skin.png"', material, 'DiffuseColor');
  file.add('Texture', 'Texture::b', '', 'RelativeFilename: "../bumps.png"', material, 'NormalMap');
  const drop = [
    { name: 'a.fbx', data: file.bytes },
    { name: 'maps/skin.png', data: PAINT_PNG },
  ];
  const { glb, rig } = await rigger.rig(drop, GEOMETRIC);
  expect(jsonOf(glb).images).toMatchObject([{ name: 'skin.png' }]);
  expect(rig.report.warnings).toContainEqual(expect.stringMatching(/bumps\.png.*outside/));
});

test.each([
  ['plain, from the bottom', 2, 24, 0, [255, 0, 0, 0, 255, 255, 0, 0, 255, 0, 255, 0], PAINT],
  [
    'packed grey, from the top',
    11,
    8,
    0x20,
    [0x82, 7, 0, 9],
    [7, 7, 7, 9].flatMap((grey) => [grey, grey, grey, 255]),
  ],
])('a TGA texture becomes a PNG: %s', async (_, kind, bits, layout, values, pixels) => {
  const tga = Buffer.from([0, 0, kind, ...Array(9).fill(0), 2, 0, 2, 0, bits, layout, ...values]);
  const { file, material } = painted();
  const texture = file.add(
    'Texture',
    'Texture::a',
    '',
    'RelativeFilename: "skin.TGA"',
    material,
    'DiffuseColor',
  );
  file.add(
    'Video',
    'Video::a',
    'Clip',
    `RelativeFilename: "skin.TGA"\nContent: , "${tga.toString('base64')}"`,
    texture,
  );
  const character = await rigger.open(file.bytes);
  await character.setRig(await rigidRig(character));
  expect(await picturesOf(await character.export())).toEqual([pixels]);
});

test('WebP and KTX2 textures become PNG, under a plain file name, and a packed map is split and joined again', async () => {
  const { default: startEncoder, init } = await import('@jsquash/webp/encode.js');
  const wasm = readFileSync(new URL(import.meta.resolve('@jsquash/webp/codec/enc/webp_enc_simd.wasm')));
  await init({ wasmBinary: wasm } as never);
  const image = { width: 2, height: 2, data: Uint8ClampedArray.from(PAINT) };
  const webp = new Uint8Array(await startEncoder(image as never, { lossless: 1 }));
  const packed = encode({ width: 1, height: 1, data: Uint8Array.of(1, 50, 200, 255) });
  const character = await openHero(rigger, {
    extensionsUsed: ['EXT_texture_webp', 'KHR_texture_basisu'],
    images: [
      { name: '../../evil\0', uri: dataUri(webp) },
      { uri: dataUri(redKtx2()) },
      { uri: dataUri(packed) },
    ],
    textures: [
      { extensions: { EXT_texture_webp: { source: 0 } } },
      { extensions: { KHR_texture_basisu: { source: 1 } } },
      { source: 2 },
    ],
    materials: [
      {
        emissiveFactor: [1, 1, 1],
        emissiveTexture: { index: 1 },
        pbrMetallicRoughness: { baseColorTexture: { index: 0 }, metallicRoughnessTexture: { index: 2 } },
      },
    ],
  });
  const fbx = await character.export({ format: 'fbx' });
  expect(await picturesOf(fbx)).toEqual([PAINT, [255, 50, 200], Array(16).fill([255, 0, 0, 255]).flat()]);
  expect(Buffer.from(fbx).includes('../')).toBe(false);
  const { extensionsUsed } = jsonOf(await character.export({ format: 'vrm' }));
  expect(extensionsUsed?.filter((name) => !name.startsWith('VRMC'))).toEqual([]);
});

test('any mix of polygons keeps its faces through an FBX', async () => {
  const faces = fc.array(fc.tuple(fc.integer({ min: 3, max: 7 }), fc.nat(6), fc.boolean()), {
    minLength: 2,
    maxLength: 8,
  });
  const property = fc.asyncProperty(faces, async (polygons) => {
    // Each is a regular polygon in a plane of its own. They all touch the first vertex.
    const lines = ['v 0 0 0'];
    for (const [index, [size, start, startsAtHub]] of polygons.entries()) {
      const corners = Array.from({ length: size }, (_, corner) => {
        const angle = (2 * Math.PI * corner) / size;
        const reach = 1 - Math.cos(angle);
        if (corner > 0)
          lines.push(`v ${reach * Math.cos(index)} ${Math.sin(angle)} ${reach * Math.sin(index)}`);
        return corner > 0 ? corner - size : 1;
      });
      const first = startsAtHub ? 0 : start % size;
      lines.push(`f ${[...corners.slice(first), ...corners.slice(0, first)].join(' ')}`);
    }
    const character = await rigger.open({ name: 'a.obj', data: bytesOf(lines.join('\n')) });
    await character.setRig(await rigidRig(character));
    const fbx = Buffer.from(await character.export({ format: 'fbx' }));
    character.dispose();
    const at = fbx.indexOf('PolygonVertexIndexi') + 'PolygonVertexIndexi'.length;
    const corners = Array.from({ length: fbx.readUInt32LE(at) }, (_, corner) =>
      fbx.readInt32LE(at + 12 + 4 * corner),
    );
    const ends = corners.flatMap((vertex, corner) => (vertex < 0 ? [corner + 1] : []));
    expect(ends.map((end, face) => end - (ends[face - 1] ?? 0))).toEqual(polygons.map(([size]) => size));
  });
  await fc.assert(property, { seed: 7, numRuns: 40 });
});

/** All of a model on the hero's hips, which costs no solid. */
async function rigidRig({ vertexCount }: Character) {
  const skinWeights = new Float32Array(4 * vertexCount).map((_, slot) => Number(slot % 4 === 0));
  return { ...(await hero.touchWeights([])), skinIndices: new Uint16Array(4 * vertexCount), skinWeights };
}

const outcomeOf = (data: Uint8Array) =>
  rigger.open({ name: 'a.fbx', data }).then(
    (character) => character.dispose(),
    (error: RigError) => error,
  );

test('a file that is cut short says so, and a damaged one never crashes', async () => {
  for (const whole of [binary, mixamo(true).file.bytes]) {
    const needed = Buffer.from(whole).lastIndexOf('OO');
    const cut = fc.asyncProperty(fc.integer({ min: 20, max: needed }), async (length) => {
      expect((await outcomeOf(whole.subarray(0, length)))?.message).toMatch(/^a\.fbx: .*cut short/);
    });
    await fc.assert(cut, { seed: 1, numRuns: 25 });
    const flips = fc.array(fc.tuple(fc.nat(whole.length - 1), fc.nat(255)), { minLength: 1, maxLength: 8 });
    const flipped = fc.asyncProperty(flips, async (changes) => {
      const bytes = whole.slice();
      for (const [at, value] of changes) bytes[at] = value;
      expect((await outcomeOf(bytes))?.code).not.toBe('INTERNAL');
    });
    await fc.assert(flipped, { seed: 2, numRuns: 25 });
  }
});

test('limits are refused by name, from what a file states', async () => {
  const stated = Buffer.from(binary);
  stated.writeUInt32LE(16e6, stated.indexOf('PolygonVertexIndexi') + 'PolygonVertexIndexi'.length);
  const text = new FbxText();
  text.add('Geometry', 'Geometry::', 'Mesh', listOf('PolygonVertexIndex', [0]).replace('*1', '*16000000'));
  const [crowd, tower, marathon] = [new FbxText(), new FbxText(), new FbxText()];
  for (let bone = 0; bone < 1025; bone++) crowd.addModel(`bone${bone}`, 'LimbNode', 0);
  for (let level = 0, above = 0; level < 1002; level++) above = tower.addModel('level', 'Null', above);
  marathon.addCurves(marathon.addTake('run'), marathon.addModel('a', 'Null', 0), 'Lcl Rotation', [
    [0, 0, 0],
    [1, 0, 0],
  ]);
  const hours = bytesOf(
    new TextDecoder().decode(marathon.bytes).replaceAll('1539538600', '1539538600000000'),
  );
  const cases = {
    '5 million triangles': [stated, text.bytes],
    '1,024 joints': [crowd.bytes],
    '1,000 levels': [tower.bytes],
    '100,000 frames': [hours],
  };
  for (const [limit, files] of Object.entries(cases)) {
    for (const file of files)
      expect(await outcomeOf(file)).toMatchObject({
        code: 'TOO_LARGE',
        message: expect.stringContaining(limit),
      });
  }
});
