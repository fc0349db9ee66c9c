import { type Document, NodeIO } from '@gltf-transform/core';
import fc from 'fast-check';
import { decode, encode } from 'fast-png';
import type { OutputOptions } from 'marrow-rig';
import { Vector3 } from 'three';
import { beforeAll, expect, test } from 'vitest';
import { bow, bvhOf, glbOf, human } from './support/capsule-rigs.js';
import { bytesOf, figureObj } from './support/figure.js';
import { dataUri, openHero } from './support/hero.js';
import { expectValid, jsonOf, read, sharedRigger } from './support/inspect.js';
import { openRigged, shownVertices } from './support/player.js';
import { GEOMETRIC, largestGap } from './support/rigged-person.js';

const rigger = sharedRigger();
const png = (...rgb: number[]) =>
  encode({ width: rgb.length / 3, height: 1, channels: 3, data: Uint8Array.from(rgb) });
const clipsOf = (glb: Uint8Array) => (jsonOf(glb).animations ?? []).map(({ name }) => name);

function nodeNamed(document: Document, name: string) {
  const node = document
    .getRoot()
    .listNodes()
    .find((each) => each.getName() === name);
  if (!node) throw new Error(`There is no node ${name}.`);
  return node;
}

/** A rig to which an artist has added a socket, and a clip that scales the head. */
let worked: Uint8Array;

beforeAll(async () => {
  const hero = await openHero(rigger);
  const wave = { ...(await hero.motion('wave')), name: 'greet', origin: undefined };
  const document = await read(await hero.export({ clips: [wave] }));
  nodeNamed(document, 'mixamorig:RightHand').addChild(
    document.createNode('Holster').setTranslation([0, 0.1, 0.05]),
  );
  const store = (type: 'SCALAR' | 'VEC3', values: number[]) =>
    document
      .createAccessor()
      .setType(type)
      .setArray(Float32Array.from(values))
      .setBuffer(document.getRoot().listBuffers()[0] ?? null);
  const sampler = document
    .createAnimationSampler()
    .setInput(store('SCALAR', [0, 1]))
    .setOutput(store('VEC3', [1, 1, 1, 2, 2, 2]));
  const channel = document
    .createAnimationChannel()
    .setTargetNode(nodeNamed(document, 'mixamorig:Head'))
    .setTargetPath('scale')
    .setSampler(sampler);
  document.createAnimation('swell').addSampler(sampler).addChannel(channel);
  worked = await new NodeIO().writeBinary(document);
}, 60_000);

test('any chain of verbs, presets and formats keeps every clip, socket, shape and map', async () => {
  const outputs: OutputOptions[] = [
    {},
    { format: 'fbx' },
    { format: 'vrm' },
    ...(['unity', 'unreal', 'godot', 'blender', 'web'] as const).map((name) => ({ for: name })),
  ];
  const step = fc.tuple(fc.constantFrom('rig', 'skin', 'animate'), fc.constantFrom(...outputs));
  const property = fc.asyncProperty(fc.array(step, { minLength: 2, maxLength: 3 }), async (steps) => {
    let file = worked;
    for (const [verb, output] of steps) {
      const options = verb === 'animate' ? { motions: ['idle' as const] } : verb === 'skin' ? GEOMETRIC : {};
      file = (await rigger[verb](file, { ...options, ...output })).bytes;
    }
    const character = await openRigged(rigger, file);
    const clips = await character.ownClips();
    const clipNamed = (name: string) => clips.find((clip) => clip.name.replace(/-loop$/, '') === name);
    const turns = Object.values(clipNamed('greet')?.rotations ?? {}).map((track) =>
      largestGap(track.subarray(0, 4), track.subarray(4 * Math.floor(track.length / 8)).subarray(0, 4)),
    );
    expect(Math.max(...turns)).toBeGreaterThan(0.3);
    expect(
      Math.max(...Object.values(clipNamed('swell')?.scales ?? {}).flatMap((track) => [...track])),
    ).toBeCloseTo(2, 2);
    expect(character.shapes).toMatchObject([{ name: 'Blink' }]);
    const document = await read(await character.export());
    expect(document.getRoot().listMaterials()[0]?.getBaseColorTexture()).toBeTruthy();
    const socket = nodeNamed(document, 'Holster');
    expect(socket.getParentNode()?.getName()).toMatch(/right_?hand$|hand[._]r$/i);
    expect(new Vector3(...socket.getTranslation()).length()).toBeLessThan(0.2);
  });
  await fc.assert(property, { seed: 19, numRuns: 12, endOnFailure: true });
});

test('a new clip is numbered beside one of its name, and only a built-in motion replaces its own copy', async () => {
  const art = await glbOf(human(), { takes: { walk: bow(40) } });
  const once = await rigger.animate(art, {
    motions: ['walk'],
    clip: { name: 'walk.bvh', data: bytesOf(bvhOf(human(), bow(20))) },
  });
  expect(clipsOf(once.glb)).toEqual(['walk', 'walk 2', 'walk 3']);
  expect(clipsOf((await rigger.animate(once.glb, { motions: ['walk'] })).glb)).toEqual([
    'walk',
    'walk 2',
    'walk 3',
  ]);
  expect(await shownVertices(once.glb, 'walk', 1)).toEqual(await shownVertices(art, 'walk', 1));
});

test('rigging a rigged file again carries its clips to the new skeleton', async () => {
  const art = await glbOf(human(), { takes: { bow: bow(40) } });
  const { glb } = await rigger.rig(art, { separate: 'off' });
  await expectValid(glb);
  const [wanted, found] = [await shownVertices(art, 'bow', 1), await shownVertices(glb, 'bow', 1)];
  expect(largestGap(wanted, await shownVertices(art))).toBeGreaterThan(0.2);
  expect(largestGap(found, wanted)).toBeLessThan(0.12);
});

async function mapsOf(glb: Uint8Array) {
  const material = (await read(glb)).getRoot().listMaterials()[0];
  const pixelsOf = (texture?: { getImage(): Uint8Array | null } | null) => [
    ...decode(texture?.getImage() as Uint8Array).data,
  ];
  return { material, pixelsOf };
}

test("an OBJ's maps of opacity, metalness and heights become glTF's", async () => {
  const library = 'newmtl m\nKd 1 0.5 0.25\nmap_Kd c.png\nmap_d d.png\nmap_Pm m.png\nbump b.png\n';
  const files = {
    'a.obj': figureObj('mtllib a.mtl\nusemtl m'),
    'a.mtl': bytesOf(library),
    'c.png': png(10, 20, 30),
    'd.png': png(255, 255, 255, 0, 0, 0),
    'm.png': png(99, 99, 99),
    'b.png': png(200, 200, 200),
  };
  const { glb } = await rigger.rig(
    Object.entries(files).map(([name, data]) => ({ name, data })),
    GEOMETRIC,
  );
  const { material, pixelsOf } = await mapsOf(glb);
  expect(material?.getBaseColorFactor()).toEqual([1, 0.5, 0.25, 1]);
  expect(material?.getAlphaMode()).toBe('BLEND');
  expect(pixelsOf(material?.getBaseColorTexture())).toEqual([10, 20, 30, 255, 10, 20, 30, 0]);
  expect(pixelsOf(material?.getMetallicRoughnessTexture())).toEqual([255, 255, 99]);
  expect(pixelsOf(material?.getNormalTexture())).toEqual([128, 128, 255]);
});

test('an FBX has its factors baked into its maps, and an opaque map is no transparency', async () => {
  const pbr = {
    baseColorFactor: [0.216, 1, 0, 1],
    baseColorTexture: { index: 0 },
    roughnessFactor: 0.5,
    metallicRoughnessTexture: { index: 0 },
  };
  const hero = await openHero(rigger, {
    images: [{ uri: dataUri(png(255, 200, 100)) }],
    materials: [{ alphaMode: 'MASK', pbrMetallicRoughness: pbr }],
  });
  const { material, pixelsOf } = await mapsOf(
    await (await openRigged(rigger, await hero.export({ format: 'fbx' }))).export(),
  );
  expect(material?.getAlphaMode()).toBe('OPAQUE');
  expect(material?.getBaseColorFactor()).toEqual([1, 1, 1, 1]);
  expect(pixelsOf(material?.getBaseColorTexture())).toEqual([128, 200, 0, 255]);
  expect(pixelsOf(material?.getMetallicRoughnessTexture())).toEqual([255, 100, 100]);
});

test("Godot's loops are named so, and an FBX for Unreal keeps its unit and axes through animate", async () => {
  expect(clipsOf((await rigger.animate(worked, { motions: ['walk'], for: 'godot' })).bytes)).toEqual(
    expect.arrayContaining(['swell', 'walk-loop']),
  );
  // A property's value follows its name, its type, its label and its flags.
  const settingsOf = (fbx: Uint8Array) => {
    const file = Buffer.from(fbx);
    return [
      file.readInt32LE(file.indexOf('UpAxis') + 32),
      file.readDoubleLE(file.indexOf('UnitScaleFactor') + 43),
    ];
  };
  const { bytes } = await rigger.rig(worked, { for: 'unreal' });
  const animated = (file: Uint8Array) => rigger.animate(file, { motions: ['idle'], format: 'fbx' });
  expect(settingsOf((await animated(bytes)).bytes)).toEqual([2, 1]);
  expect(settingsOf((await animated(worked)).bytes)).toEqual([1, 100]);
});
