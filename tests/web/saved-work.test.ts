import { readFileSync } from 'node:fs';
import { type Document, NodeIO } from '@gltf-transform/core';
import type { Character, Clip, Pose, Rig, Saved } from 'marrow-rig';
import { beforeAll, expect, test } from 'vitest';
import { FIGURE, VERTEX_COUNT } from './support/figure.js';
import { Fixture } from './support/gltf.js';
import { expectValid, jsonOf, read, sharedRigger } from './support/inspect.js';
import { person } from './support/person.js';
import { shownVertices } from './support/player.js';
import { GEOMETRIC, largestGap, openPerson, REST, turn } from './support/rigged-person.js';

const ELBOW = 'mixamorig:LeftForeArm';
const BENT = turn([0, 0, 1], 120);
const NOTES = { title: '<i>"Ünï"</i> \ud83d', keys: [1, { nested: null }] };

const rigger = sharedRigger();

function bend(name: string): Clip {
  return {
    name,
    times: Float32Array.of(0, 1, 2),
    rotations: { [ELBOW]: Float32Array.of(0, 0, 0, 1, ...BENT, 0, 0, 0, 1) },
    shapes: { belly: Float32Array.of(0, 1, 0) },
    loops: true,
  };
}

/** A person under a scaled node, with a blend shape of its own and a clip that drives it. */
function morphingPerson(): Uint8Array {
  const { positions, indices } = person();
  const fixture = new Fixture();
  const xyz = Array.from(positions);
  const along = (z: number) => xyz.map((_, at) => (at % 3 === 2 ? z : 0));
  fixture.primitive.attributes = {
    POSITION: fixture.add(
      xyz.map((value) => value / 2),
      'VEC3',
    ),
    NORMAL: fixture.add(along(1), 'VEC3'),
  };
  fixture.primitive.indices = fixture.add(Uint16Array.from(indices), 'SCALAR');
  fixture.primitive.targets = [
    { POSITION: fixture.add(along(0.05), 'VEC3'), NORMAL: fixture.add(along(0), 'VEC3') },
  ];
  fixture.mesh.extras = { targetNames: ['belly'] };
  fixture.addClip('Breathe', 0, 'weights', fixture.add([0, 1], 'SCALAR'));
  return fixture.with({ nodes: [{ name: 'Person', mesh: 0, scale: [2, 2, 2] }] }).bytes();
}

async function resume(glb: Uint8Array): Promise<Saved & { character: Character }> {
  const character = await rigger.open(glb);
  const saved = (await character.saved()) as Saved;
  await character.setRig(saved.rig);
  return { ...saved, character };
}

function census(glb: Uint8Array) {
  const { nodes, skins, meshes, animations } = jsonOf(glb);
  const targets = meshes?.map(({ primitives }) => primitives[0]?.targets?.length);
  const clips = animations?.map(({ name }) => name).sort();
  return { counts: [nodes, skins].map((list) => list?.length), targets, clips };
}

async function rewritten(glb: Uint8Array, change: (document: Document) => void): Promise<Uint8Array> {
  const document = await read(glb);
  change(document);
  return new NodeIO().writeBinary(document);
}

const recordOf = (document: Document) =>
  document.getRoot().listSkins()[0]?.getExtras().marrow as Record<string, unknown>;

let character: Character;
let rig: Rig;
let pose: Pose;
let glb: Uint8Array;
beforeAll(async () => {
  ({ character } = await openPerson(rigger, morphingPerson()));
  await character.touchWeights([{ kind: 'pin', joint: 'mixamorig:Neck', point: [0, 1.8, 0] }]);
  rig = await character.setCorrectives(true);
  pose = await character.reach(
    { rotations: { [ELBOW]: BENT }, shapes: { belly: 0.5 } },
    'mixamorig:Hips',
    [0, 0.7, 0],
  );
  glb = await character.export({ clips: [bend('Wave'), bend('Curl')], pose, notes: NOTES });
});

test('Three.js shows the exported pose and clips as the library does, with their correctives', async () => {
  await expectValid(glb);
  expect(character.shapes).toEqual([{ name: 'belly', weight: 0 }]);
  expect(largestGap(await shownVertices(glb), await character.pose(pose))).toBeLessThan(1e-5);
  const key = await character.pose({ rotations: { [ELBOW]: BENT }, shapes: { belly: 1 } });
  expect(largestGap(await shownVertices(glb, 'Wave', 1), key)).toBeLessThan(1e-5);
  const elbow = rig.correctives.find(({ joint }) => joint === ELBOW)?.name ?? '';
  expect(
    largestGap((await character.completeClip(bend('Wave'))).shapes?.[elbow] ?? [], [0, 1, 0]),
  ).toBeLessThan(1e-4);
});

test("the model's own morph clip still plays beside the correctives", async () => {
  const breathing = await shownVertices(await character.export(), 'Breathe', 0.5);
  expect(largestGap(breathing, await character.pose({ ...REST, shapes: { belly: 0.5 } }))).toBeLessThan(1e-5);
  expect(largestGap(breathing, await character.pose(REST))).toBeCloseTo(0.05);
});

test('opening an export gives all of the work back', async () => {
  const back = await resume(glb);
  expect([character.hasSavedWork, back.character.hasSavedWork, back.resumed]).toEqual([false, true, true]);
  const comparable = ({ basis, report, correctives, ...rest }: Rig) => ({
    ...rest,
    stance: basis.stance,
    report: { ...report, seconds: 0 },
    correctives: correctives.map(({ name, joint, turn }) => ({ name, joint, turn })),
  });
  expect(comparable(back.rig)).toEqual(comparable(rig));
  expect(back.notes).toEqual(NOTES);
  expect(back.character.shapes).toEqual(character.shapes);
  expect(largestGap(await back.character.pose(back.pose as Pose), await character.pose(pose))).toBeLessThan(
    1e-6,
  );
  expect(back.clips.map(({ name, loops, shapes }) => [name, loops, Object.keys(shapes ?? {})])).toEqual([
    ['Wave', true, ['belly']],
    ['Curl', true, ['belly']],
  ]);
  expect(largestGap(back.clips[0]?.rotations[ELBOW] ?? [], bend('').rotations[ELBOW] ?? [])).toBeLessThan(
    1e-5,
  );
});

test('exporting again piles nothing up, with or without an edit', async () => {
  let latest = glb;
  for (const edits of [[], [{ kind: 'rename', joint: 'mixamorig:Head', name: 'skull' }], []] as const) {
    const { character: again, clips, pose: saved, notes } = await resume(latest);
    if (edits.length > 0)
      expect((await again.editJoints(edits, GEOMETRIC)).report.warnings).toEqual(rig.report.warnings);
    latest = await again.export({ clips, pose: saved, notes });
    expect(census(latest)).toEqual(census(glb));
    expect(latest.length).toBeLessThan(1.01 * glb.length);
    await expectValid(latest);
  }
  expect(
    largestGap(await shownVertices(latest, 'Curl', 1), await shownVertices(glb, 'Curl', 1)),
  ).toBeLessThan(1e-5);
});

test('resumed work keeps its clips and pins through an edit, and can shed clips and correctives', async () => {
  const { character: again, clips } = await resume(glb);
  await again.setCorrectives(false);
  const slim = await again.export({ clips: clips.slice(1) });
  expect(census(slim)).toMatchObject({ targets: [1], clips: ['Breathe', 'Curl'] });
  await expectValid(slim);
  expect(largestGap(await shownVertices(slim), person().positions)).toBeLessThan(1e-5);
  const edited = await again.editJoints([], GEOMETRIC);
  expect(largestGap(edited.skinWeights, rig.skinWeights)).toBeLessThan(1e-3);
  expect(census(await again.export()).clips).toEqual(['Breathe', 'Curl', 'Wave']);
});

test('rigging an export afresh drops the old correctives', async () => {
  const fresh = await rigger.rig(glb, GEOMETRIC);
  expect(census(fresh.glb).targets).toEqual([1]);
  await expectValid(fresh.glb);
});

const firstPrimitive = (document: Document) => document.getRoot().listMeshes()[0]?.listPrimitives()[0];
const elbowOf = (document: Document) =>
  document
    .getRoot()
    .listNodes()
    .find((node) => node.getName() === ELBOW);

const CHANGES: Record<string, (document: Document) => void> = {
  'renames a joint': (document) => elbowOf(document)?.setName('elbow_l'),
  'turns a posed joint': (document) => elbowOf(document)?.setRotation([0, 0, 0, 1]),
  'paints a weight': (document) =>
    firstPrimitive(document)?.getAttribute('WEIGHTS_0')?.setElement(0, [0.7, 0.3, 0, 0]),
  'moves a vertex': (document) =>
    firstPrimitive(document)?.getAttribute('POSITION')?.setElement(0, [0, 3, 0]),
  'garbles the record': (document) => Object.assign(recordOf(document), { touches: 7, correctives: [null] }),
};

test.each(Object.entries(CHANGES))('the record is set aside after another program %s', async (_, change) => {
  const back = await resume(await rewritten(glb, change));
  expect(back).toMatchObject({
    resumed: false,
    rig: { touches: [], correctives: [], report: { body: 'humanoid' } },
  });
  expect(back.rig.report.warnings).toContainEqual(expect.stringContaining('Another program changed'));
  expect(back.clips).toHaveLength(2);
  await expectValid(await back.character.export({ clips: back.clips }));
});

test('a program that only repacks the file does no harm', async () => {
  expect(await resume(await rewritten(glb, () => {}))).toMatchObject({ resumed: true, notes: NOTES });
});

test('work from a newer version is refused by name, and the model can still be rigged', async () => {
  const newer = await rigger.open(
    await rewritten(glb, (document) => Object.assign(recordOf(document), { version: 3 })),
  );
  await expect(newer.saved()).rejects.toMatchObject({
    code: 'NEWER_VERSION',
    message: expect.stringContaining('Update Marrow'),
  });
  expect((await newer.rig(GEOMETRIC)).joints.length).toBeGreaterThan(5);
});

test.each([1, 2])('a file saved in version %i still resumes', async (version) => {
  const back = await resume(readFileSync(new URL(`fixtures/saved-v${version}.glb`, import.meta.url)));
  expect(back).toMatchObject({
    resumed: true,
    notes: { title: 'Version 1' },
    clips: [{ name: 'Wave', loops: true }],
    rig: {
      touches: [{ kind: 'pin' }, { kind: 'paint' }, { kind: 'smooth' }],
      report: { body: 'humanoid', joints: 22 },
    },
  });
  expect(back.rig.correctives.length).toBeGreaterThan(0);
  expect(largestGap(back.pose?.rotations[ELBOW] ?? [], BENT)).toBeLessThan(1e-6);
  expect(largestGap(await back.character.pose(REST), FIGURE.positions)).toBeLessThan(1e-6);
});

test("another program's rig is read as it is, edited in its bind pose, and keeps its own clips whole", async () => {
  const fixture = new Fixture();
  const upper = Array.from({ length: VERTEX_COUNT }, (_, vertex) =>
    Number(Number(FIGURE.positions[3 * vertex + 1]) > 1),
  );
  fixture.primitive.attributes.JOINTS_0 = fixture.add(
    Uint8Array.from(upper.flatMap((top) => [0, top, 0, 0])),
    'VEC4',
  );
  fixture.primitive.attributes.WEIGHTS_0 = fixture.add(
    upper.flatMap((top) => (top ? [0.25, 0.75, 0, 0] : [1, 0, 0, 0])),
    'VEC4',
  );
  const binds = [0, 1].flatMap((y) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -y, 0, 1]);
  fixture.addClip('Grow', 2, 'scale', fixture.add([1, 1, 1, 2, 2, 2], 'VEC3'));
  const { character: other, ...saved } = await resume(
    fixture
      .with({
        scenes: [{ nodes: [0, 1] }],
        nodes: [
          { mesh: 0, skin: 0 },
          { name: 'low', children: [2] },
          { name: 'high', translation: [0, 1, 0], rotation: BENT },
        ],
        skins: [{ joints: [1, 2], inverseBindMatrices: fixture.add(binds, 'MAT4') }],
      })
      .bytes(),
  );
  expect(saved.resumed).toBe(false);
  expect(Array.from(saved.rig.skinWeights.filter((_, slot) => slot % 4 === 0))).toEqual(
    upper.map((top) => (top ? 0.75 : 1)),
  );
  const { animations } = jsonOf(await other.export({ clips: saved.clips }));
  expect(animations?.flatMap(({ channels }) => channels.map(({ target }) => target.path))).toEqual(['scale']);
  await other.editJoints([{ kind: 'move', joint: 'high', position: [0, 1.2, 0] }], GEOMETRIC);
  expect(largestGap(await shownVertices(await other.export()), FIGURE.positions)).toBeLessThan(1e-5);
});

test('a file without a rig has nothing saved, and wrong contents are refused', async () => {
  expect(await (await rigger.open(FIGURE)).saved()).toBeUndefined();
  for (const wrong of [
    { notes: 1n },
    { pose: {} },
    { clips: [{ ...bend('Short'), times: Float32Array.of(0) }] },
  ])
    await expect(character.export(wrong as object)).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
});
