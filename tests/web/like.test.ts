/** One rig for every revision of a model, and for what it wears. */
import type { MeshInput, Rig } from 'marrow-rig';
import { MeshoptSimplifier } from 'meshoptimizer';
import { expect, test } from 'vitest';
import { beast } from './support/beast.js';
import { marrow } from './support/command.js';
import { PAINT_PNG } from './support/hero.js';
import { expectValid, jsonOf, read, sharedRigger } from './support/inspect.js';
import { capsule, person, positionOf } from './support/person.js';
import { GEOMETRIC, largestGap, openPerson, weightOn } from './support/rigged-person.js';
import { mapped, sceneOf } from './support/scene.js';
import { scratchFolder } from './support/scratch.js';

const rigger = sharedRigger();
const [HEAD, SPINE] = ['mixamorig:Head', 'mixamorig:Spine'];
const placesOf = ({ joints }: Rig) => joints.flatMap(({ position }) => position);

/** A person with a walk, and with a selection on the hips pinned to the spine. */
async function original() {
  const { character } = await openPerson(rigger);
  const { positions } = await character.mesh();
  const all = new Uint32Array(positions.length / 3).map((_, vertex) => vertex);
  const vertices = all.filter((vertex) => Math.abs(Number(positions[3 * vertex + 1]) - 0.9) < 0.05);
  const rig = await character.touchWeights([{ kind: 'pin', joint: SPINE, vertices }]);
  return { rig, vertices, like: await character.export({ clips: [await character.motion('walk')] }) };
}

async function decimated(): Promise<MeshInput> {
  await MeshoptSimplifier.ready;
  const [positions, indices] = [Float32Array.from(person().positions), Uint32Array.from(person().indices)];
  return { positions, indices: MeshoptSimplifier.simplify(indices, positions, 3, 3000, 0.01)[0] };
}

const hat = capsule([0, 1.8, 0], [0, 1.95, 0], 0.12);
const HAT = { positions: hat.getAttribute('position').array, indices: hat.index?.array };

test('a selection is touched, and stays so in saved work', async () => {
  const { rig, vertices, like } = await original();
  expect(vertices.length).toBeGreaterThan(20);
  for (const vertex of vertices) expect(weightOn(rig, vertex, SPINE)).toBe(1);
  const character = await rigger.open(like);
  expect((await character.saved())?.rig.touches).toEqual(rig.touches);
  await character.setRig(rig);
  const beyond = Uint32Array.of(character.vertexCount);
  await expect(character.touchWeights([{ kind: 'smooth', strength: 1, vertices: beyond }])).rejects.toThrow(
    /does not have/,
  );
});

test('a lower level of detail gets the same joints, clips and painted weights', async () => {
  const { rig: old, vertices, like } = await original();
  const mesh = await decimated();
  const { rig, glb } = await rigger.rig(mesh, { like });
  await expectValid(glb);
  expect(rig.joints.map(({ name }) => name)).toEqual(old.joints.map(({ name }) => name));
  expect(largestGap(placesOf(rig), placesOf(old))).toBeLessThan(1e-5);
  expect(jsonOf(glb).animations?.map(({ name }) => name)).toEqual(['walk']);
  const kept = [...vertices].filter((vertex) => Array.from(mesh.indices ?? []).includes(vertex));
  expect(kept.reduce((sum, vertex) => sum + weightOn(rig, vertex, SPINE), 0) / kept.length).toBeGreaterThan(
    0.9,
  );
});

test('a revision with longer legs has the joints carried along', async () => {
  const { like } = await original();
  const taller = mapped(person(), (value, axis) =>
    axis === 1 ? value + 0.25 * Math.min(value, 0.9) : value,
  );
  const { rig } = await rigger.rig(taller, { like });
  expect(rig.report.notices.map(({ code }) => code)).toContain('JOINTS_CARRIED');
  for (const [joint, height] of [
    ['LeftFoot', 0.09],
    ['LeftUpLeg', 1.145],
    ['LeftHand', 1.645],
  ] as const)
    expect(Math.abs(positionOf(rig.joints, joint).y - height)).toBeLessThan(0.04);
});

test('a hat goes on the head, and is attached with its texture', async () => {
  const { rig: old, like } = await original();
  const piece = await sceneOf({ Hat: { ...HAT } }, (node, document) => {
    const [primitive] = node.getMesh()?.listPrimitives() ?? [];
    const texture = document.createTexture().setImage(PAINT_PNG).setMimeType('image/png');
    const uvs = document
      .createAccessor()
      .setType('VEC2')
      .setArray(Float32Array.from(hat.getAttribute('uv').array));
    primitive
      ?.setAttribute('TEXCOORD_0', uvs)
      .setMaterial(document.createMaterial('Felt').setBaseColorTexture(texture));
  });
  const { rig, glb } = await rigger.rig(piece, { like, attach: true });
  expect(largestGap(placesOf(rig), placesOf(old))).toBeLessThan(1e-5);
  expect(weightOn(rig, 0, HEAD)).toBeGreaterThan(0.95);
  await expectValid(glb);
  const root = (await read(glb)).getRoot();
  const [body, worn] = root.listNodes().filter((node) => node.getMesh());
  expect(
    worn
      ?.getSkin()
      ?.listJoints()
      .every((joint) => body?.getSkin()?.listJoints().includes(joint)),
  ).toBe(true);
  expect(worn?.getMesh()?.listPrimitives()[0]?.getMaterial()?.getBaseColorTexture()?.getImage()).toEqual(
    PAINT_PNG,
  );
  expect(root.listAnimations()).toHaveLength(1);
  const dressed = await rigger.open((await rigger.rig(piece, { like, attach: true, format: 'fbx' })).bytes);
  expect(dressed.triangleCount).toBe((person().indices.length + Number(HAT.indices?.length)) / 3);
});

test('what cannot be matched is refused, and the original is never replaced', async () => {
  const { like } = await original();
  await expect(
    rigger.rig(
      mapped(HAT, (value) => value + 9),
      { like },
    ),
  ).rejects.toMatchObject({ code: 'NO_MATCH' });
  const folder = scratchFolder({ 'old.glb': like, 'hat.glb': await sceneOf({ Hat: HAT }) });
  for (const [line, message] of Object.entries({
    'rig old.glb --like hat.glb -o a.glb': 'hat.glb: The model given as --like is not a mesh with a skeleton',
    'rig hat.glb --attach -o a.glb': '--attach needs --like',
    'rig hat.glb --like old.glb --attach -o old.glb': 'the command reads it',
  }))
    expect(marrow(folder, line).stderr).toContain(message);
});

test('another body altogether gets a warning and a low confidence', async () => {
  const { rig } = await rigger.rig(beast(), { like: (await original()).like });
  expect(rig.report.notices).toMatchObject([{ code: 'JOINTS_CARRIED', values: { fit: 'poor' } }]);
  expect(rig.report.confidence).toBeLessThan(0.5);
});

test('a given skeleton that fits already stays where it is', async () => {
  const { character } = await openPerson(rigger);
  const position = [0.11, 0.58, 0.02] as const;
  const old = await character.editJoints(
    [{ kind: 'move', joint: 'mixamorig:LeftLeg', position: [...position] }],
    GEOMETRIC,
  );
  const { rig } = await rigger.rig(await decimated(), { skeleton: await character.export() });
  expect(largestGap(placesOf(rig), placesOf(old))).toBeLessThan(1e-4);
});
