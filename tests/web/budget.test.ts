import fc from 'fast-check';
import { decode, encode } from 'fast-png';
import { MeshoptDecoder } from 'meshoptimizer/decoder';
import { AnimationMixer, BoxGeometry, type SkinnedMesh, SphereGeometry, Triangle, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { beforeAll, expect, test } from 'vitest';
import { scaleDown } from '../../web/worker/export/scale.js';
import { marrow } from './support/command.js';
import { rowsOf } from './support/figure.js';
import { dataUri, openHero } from './support/hero.js';
import { gapBetween } from './support/importers.js';
import { expectValid, jsonOf, jsonTextOf, read, sharedRigger } from './support/inspect.js';
import { LIMBS, person } from './support/person.js';
import { openRigged, shownVertices } from './support/player.js';
import { coupleOf } from './support/scene.js';
import { scratchFolder } from './support/scratch.js';
import { sentryFile } from './support/sentry.js';

const rigger = sharedRigger();
let whole: Uint8Array;

beforeAll(async () => {
  whole = (await rigger.animate((await rigger.rig(await sentryFile())).glb, { motions: ['cheer'] })).glb;
}, 60_000);

const lighten = async (options: object) =>
  (await rigger.animate(whole, { motions: ['walk'], ...options })).bytes;

function trianglesByMesh(glb: Uint8Array): number[] {
  const { meshes = [], accessors = [] } = jsonOf(glb);
  return meshes.map(({ primitives }) =>
    primitives.reduce((sum, { indices = -1 }) => sum + Number(accessors[indices]?.count) / 3, 0),
  );
}

/** As plain Three.js draws it, with its arms up. */
async function cheering(glb: Uint8Array): Promise<Triangle[]> {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  const { scene, animations } = await loader.parseAsync(glb.slice().buffer, '');
  const mixer = new AnimationMixer(scene);
  for (const clip of animations) if (clip.name === 'cheer') mixer.clipAction(clip).play();
  mixer.update(0.5);
  scene.updateMatrixWorld();
  const mesh = scene.getObjectByProperty('isSkinnedMesh', true) as SkinnedMesh;
  return rowsOf(mesh.geometry.index?.array ?? []).map(
    (corners) => new Triangle(...corners.map((corner) => mesh.getVertexPosition(corner, new Vector3()))),
  );
}

/** How far the middles of some triangles are from another surface. */
function furthest(from: Triangle[], to: Triangle[], step: number): number {
  const nearest = new Vector3();
  const middles = from.filter((_, at) => at % step === 0).map((face) => face.getMidpoint(new Vector3()));
  return Math.max(
    ...middles.map((point) =>
      to.reduce(
        (least, face) => Math.min(least, face.closestPointToPoint(point, nearest).distanceTo(point) || least),
        1,
      ),
    ),
  );
}

test('a simplified mesh keeps to its budget, bends as the whole one does, and has no web across its cuts', async () => {
  const light = await lighten({ triangles: 2000 });
  await expectValid(light);
  expect(trianglesByMesh(whole)[0]).toBeGreaterThan(15_000);
  expect(trianglesByMesh(light)[0]).toBeLessThanOrEqual(2000);
  expect(trianglesByMesh(light)[0]).toBeGreaterThan(1900);
  const [before, after] = [await cheering(whole), await cheering(light)];
  expect(furthest(after, before, 5)).toBeLessThan(0.02);
  expect(furthest(before, after, 40)).toBeLessThan(0.02);
});

test('every vertex that remains has the UV and the shape that it had', async () => {
  const hero = await openHero(rigger);
  const rowsIn = async (glb: Uint8Array) => {
    const [primitive] = (await read(glb))
      .getRoot()
      .listMeshes()
      .flatMap((mesh) => mesh.listPrimitives());
    const accessors = [
      ...(primitive?.listAttributes() ?? []),
      ...(primitive?.listTargets()[0]?.listAttributes() ?? []),
    ];
    return Array.from({ length: Number(accessors[0]?.getCount()) }, (_, row) =>
      accessors.map((each) => each.getElement(row, [])).join(),
    );
  };
  const light = await hero.export({ triangles: 300 });
  await expectValid(light);
  const [before, after] = [new Set(await rowsIn(await hero.export())), await rowsIn(light)];
  expect(after.length).toBeLessThan(before.size / 2);
  expect(after.filter((row) => !before.has(row))).toEqual([]);
  expect(jsonOf(light).meshes?.[0]?.extras).toEqual({ targetNames: ['Blink'] });
});

test('a smooth mesh without normals gets them as it is simplified, and a faceted one does not', async () => {
  const hasNormals = async (positions: ArrayLike<number>, indices: ArrayLike<number>) => {
    const mesh = { positions: Float32Array.from(positions), indices: Uint32Array.from(indices) };
    const { glb } = await rigger.rig(mesh, { method: 'geometric', triangles: 100 });
    await expectValid(glb);
    return jsonOf(glb).meshes?.[0]?.primitives[0]?.attributes.NORMAL !== undefined;
  };
  const shapes = [new SphereGeometry(1, 40, 40), new BoxGeometry(1, 2, 1, 4, 4, 4)];
  const found = shapes.map((shape) =>
    hasNormals(shape.getAttribute('position').array, shape.index?.array ?? []),
  );
  expect(await Promise.all(found)).toEqual([true, false]);
});

test('levels of detail halve, share the skin, and lie side by side in an FBX', async () => {
  const glb = await lighten({ triangles: 2000, lods: 2 });
  await expectValid(glb);
  expect(trianglesByMesh(glb).map((count) => Math.round(count / 100))).toEqual([20, 10, 5]);
  const { nodes = [], skins } = jsonOf(glb);
  const highest = nodes.find(({ name }) => name === 'Sentry_LOD0');
  const { ids } = Object(highest?.extensions?.MSFT_lod) as { ids: number[] };
  expect(ids.map((id) => nodes[id])).toMatchObject(
    [1, 2].map((level) => ({ name: `Sentry_LOD${level}`, skin: 0 })),
  );
  expect(skins).toHaveLength(1);
  const again = await rigger.animate(glb, { motions: ['idle'], lods: 1 });
  expect(again.notices.map(({ code }) => code)).toEqual(['HAS_LEVELS']);
  const fbx = Buffer.from(await lighten({ triangles: 2000, lods: 2, format: 'fbx' }));
  for (const level of [0, 1, 2]) expect(fbx.includes(`Sentry_LOD${level}`)).toBe(true);
});

test('a new rig leaves no level with the correctives of the old one', async () => {
  const { glb } = await rigger.rig(await sentryFile(), { correctives: true, triangles: 2000, lods: 1 });
  const corrected = (file: Uint8Array) =>
    jsonOf(file).meshes?.map(({ primitives }) => primitives.some(({ targets }) => targets !== undefined));
  expect(corrected(glb)).toEqual([true, true]);
  const again = (await rigger.rig(glb)).glb;
  await expectValid(again);
  expect(corrected(again)).toEqual([false, false]);
});

test('a compressed file plays as the plain one does, is valid once decoded, and stays compressed', async () => {
  const [plain, packed] = [
    await lighten({ triangles: 2000 }),
    await lighten({ triangles: 2000, compress: true }),
  ];
  await expectValid(packed);
  const binaryOf = (glb: Uint8Array) => glb.length - jsonTextOf(glb).length;
  expect(binaryOf(packed)).toBeLessThan(0.5 * binaryOf(plain));
  expect(furthest(await cheering(packed), await cheering(plain), 4)).toBeLessThan(0.002);
  const decoded = (await rigger.animate(packed, { motions: ['idle'], compress: false })).glb;
  await expectValid(decoded);
  expect(
    gapBetween(await shownVertices(decoded, 'walk', 0.3), await shownVertices(plain, 'walk', 0.3)),
  ).toBeLessThan(0.004);
  const later = await rigger.animate(packed, { motions: ['idle'] });
  expect(jsonOf(later.glb).extensionsRequired).toContain('EXT_meshopt_compression');
  expect(await (await openRigged(rigger, later.glb)).authorship()).toMatchObject({
    isMarrows: true,
    handwork: [],
  });
});

test('a budget is for the whole of a file with several characters', async () => {
  const { glb } = await rigger.rig(await coupleOf(person(LIMBS.level)), {
    method: 'geometric',
    triangles: 600,
  });
  await expectValid(glb);
  expect(jsonOf(glb).skins).toHaveLength(2);
  expect(trianglesByMesh(glb).reduce((sum, count) => sum + count)).toBeLessThanOrEqual(600);
});

test('a larger texture is scaled by area, a smaller one keeps its bytes, and an unreadable one is told of', async () => {
  const data = Uint8Array.from({ length: 4 * 64 * 32 }, (_, at) =>
    at % 4 === 3 ? 255 : 200 * ((at >> 2) % 2),
  );
  const png = encode({ width: 64, height: 32, data });
  const hero = await openHero(rigger, { images: [{ uri: dataUri(png) }] });
  const imageAt = async (textureSize: number) =>
    (await read(await hero.export({ textureSize }))).getRoot().listTextures()[0]?.getImage();
  const scaled = decode((await imageAt(16)) as Uint8Array);
  expect([scaled.width, scaled.height, ...scaled.data.slice(0, 4)]).toEqual([16, 8, 100, 100, 100, 255]);
  expect(Buffer.from((await imageAt(64)) ?? []).equals(png)).toBe(true);
  const codes: string[] = [];
  const broken = await openHero(rigger, { images: [{ uri: dataUri(png.slice(0, 60)) }] });
  await broken.export({ textureSize: 16, onNotice: ({ code }) => codes.push(code) });
  expect(codes).toEqual(['TEXTURE_NOT_SCALED']);
});

test('scaling keeps a plain colour, whatever the sizes', () => {
  const side = fc.integer({ min: 1, max: 70 });
  fc.assert(
    fc.property(side, side, side, fc.nat(255), (width, height, wanted, value) => {
      const longest = Math.min(wanted, Math.max(width, height));
      const scaled = scaleDown(
        { width, height, data: new Uint8Array(4 * width * height).fill(value) },
        longest,
      );
      expect(Math.max(scaled.width, scaled.height)).toBe(longest);
      expect(new Set(scaled.data)).toEqual(new Set([value]));
    }),
    { seed: 1 },
  );
});

test('the command takes a budget, and refuses one that the format cannot hold', () => {
  const folder = scratchFolder({ 'a.glb': whole });
  expect(
    marrow(folder, 'animate a.glb -o b.glb --triangles 900 --texture-size 64 --lods 1 --compress').status,
  ).toBe(0);
  expect(marrow(folder, 'rig a.glb -o b.fbx --compress')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--compress is only for a GLB'),
  });
});
