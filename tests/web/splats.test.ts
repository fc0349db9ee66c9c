import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import {
  findScenery,
  type Joint,
  poseAt,
  type Rig,
  type RigOptions,
  type Saved,
  type Vector,
} from 'marrow-rig';
import { SplatPlayer } from 'marrow-rig/three';
import {
  BoxGeometry,
  type BufferGeometry,
  Euler,
  Matrix4,
  Quaternion,
  Raycaster,
  SphereGeometry,
  Vector3,
} from 'three';
import { expect, test } from 'vitest';
import { beast } from './support/beast.js';
import { FIGURE, rowsOf } from './support/figure.js';
import { expectValid, jsonOf, sharedRigger } from './support/inspect.js';
import { LIMBS, type Limb, person, positionOf } from './support/person.js';
import { PROJECT, scratchFolder } from './support/scratch.js';
import { plyOf, readPly } from './support/splat-files.js';
import { colourOf, covarianceOf, Scanner, type Splat, worstGap } from './support/splats.js';

const rigger = sharedRigger();
const GEOMETRIC: RigOptions = { method: 'geometric' };
const centresOf = (splats: Splat[]) => splats.flatMap(({ centre }) => [...centre]);

const meshOf = ({ attributes, index }: BufferGeometry) => ({
  positions: attributes.position?.array ?? [],
  indices: index?.array ?? [],
});

const scanner = new Scanner(2, 3);
const BODY = scanner.surface(person(), 4000);
const SCENERY = [
  ...scanner.floor(1.5, 1500),
  ...scanner.floaters(1.3, 4, 150),
  ...scanner.floaters(40, 50, 500, 3),
];
const SCAN = plyOf([...BODY, ...SCENERY]);

/** For each splat, whether it is wholly on the joint that stays still. */
function stillOf({ joints, skinIndices, skinWeights }: Rig): boolean[] {
  return rowsOf(skinIndices, 4).map(
    ([joint], splat) => joint === findScenery(joints) && skinWeights[4 * splat] === 1,
  );
}

function moved(splats: Splat[], by: Matrix4): Splat[] {
  const [shift, turn, size] = [new Vector3(), new Quaternion(), new Vector3()];
  by.decompose(shift, turn, size);
  return splats.map((splat) => ({
    ...splat,
    centre: splat.centre.clone().applyMatrix4(by),
    rotation: turn.clone().multiply(splat.rotation),
    scale: splat.scale.clone().multiply(size),
  }));
}

test('a scan gets the skeleton of its figure, and walks off its floor', async () => {
  const character = await rigger.open(SCAN);
  const rig = await character.rig();
  expect(character).toMatchObject({ vertexCount: BODY.length + SCENERY.length, triangleCount: 0 });
  expect(rig.report).toMatchObject({ body: 'humanoid', up: '+y', front: '+z', backend: 'wasm' });
  expect(rig.report.warnings.join()).toMatch(/floor or floaters/);
  const known = { LeftForeArm: [0.47, 1.42, 0], RightHand: [-0.73, 1.42, 0], LeftLeg: [0.11, 0.5, 0.02] };
  for (const [name, place] of Object.entries(known))
    expect(positionOf(rig.joints, name).distanceTo(new Vector3(...place)), name).toBeLessThan(0.08);
  const sums = rowsOf(rig.skinWeights, 4).map((row) => row.reduce((sum, weight) => sum + weight));
  expect(
    worstGap(
      sums,
      sums.map(() => 1),
    ),
  ).toBeLessThan(1e-6);

  const clip = await character.motion('walk', { rootMotion: true });
  const posed = rowsOf(await character.pose(poseAt(clip, Number(clip.times.at(-1)))));
  const travel = [...BODY, ...SCENERY].map(({ centre }, splat) =>
    centre.distanceTo(new Vector3(...(posed[splat] ?? []))),
  );
  expect(Math.max(...travel.slice(BODY.length))).toBeLessThan(1e-4);
  expect(BODY.filter(({ centre }, splat) => centre.y > 0.02 && Number(travel[splat]) < 0.2)).toEqual([]);
  // It steps on the floor, and not on the lowest floater.
  expect(Math.abs(Math.min(...posed.slice(0, BODY.length).map(([, y]) => Number(y))))).toBeLessThan(0.04);
});

test('the floor is told from the figure at any tilt, size and place', async () => {
  const angle = fc.double({ min: -3, max: 3, noNaN: true });
  const scenes = fc.tuple(
    fc.constantFrom(person(), beast()),
    fc.nat(),
    fc.constantFrom(0.9, 2, 5),
    fc.tuple(angle, angle, angle),
    fc.constantFrom(0.01, 1, 300),
  );
  const property = fc.asyncProperty(scenes, async ([mesh, seed, radius, angles, size]) => {
    const maker = new Scanner(seed);
    const body = maker.surface(mesh, 2500).filter(({ centre }) => centre.y > 0);
    const scenery = [...maker.floor(radius, 1500), ...maker.floaters(1.5, 3, 100)];
    const turn = new Quaternion().setFromEuler(new Euler(...angles));
    const place = new Matrix4().compose(
      new Vector3(3, -2, 7).multiplyScalar(size),
      turn,
      new Vector3(size, size, size),
    );
    const still = stillOf((await rigger.rig(plyOf(moved([...body, ...scenery], place)), GEOMETRIC)).rig);
    expect(still.slice(body.length).filter((isStill) => !isStill).length).toBeLessThan(
      0.005 * scenery.length,
    );
    expect(body.filter(({ centre }, splat) => centre.y > 0.04 && still[splat])).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 5 });
});

test('flat sides and flat wings are no floor', async () => {
  const wings = new BoxGeometry(2.4, 0.7, 0.01).translate(0, 1.3, -0.13);
  const maker = new Scanner(3);
  const { rig } = await rigger.rig(
    plyOf([...maker.surface(FIGURE, 2000), ...maker.surface(meshOf(wings), 2000)]),
    GEOMETRIC,
  );
  expect(findScenery(rig.joints)).toBe(-1);
});

test('a pose turns covariances and harmonics with their splats', async () => {
  const character = await rigger.open(SCAN);
  const [root] = (await character.rig(GEOMETRIC)).joints;
  const turn = new Quaternion().setFromEuler(new Euler(0.4, -1.1, 2));
  const axes = new Quaternion(...(root?.rotation ?? []));
  const pose = {
    rotations: { [String(root?.name)]: axes.clone().invert().multiply(turn).multiply(axes).toArray() },
  };
  const posed = readPly(await character.export({ format: 'ply', pose }));
  expect(worstGap(centresOf(posed), await character.pose(pose))).toBeLessThan(1e-5);

  const [before, after] = [BODY.slice(0, 300), posed.slice(0, 300)];
  const turned = new Matrix4().makeRotationFromQuaternion(turn);
  expect(
    worstGap(
      after.flatMap((splat) => covarianceOf(splat)),
      before.flatMap((splat) => covarianceOf(splat, turned)),
    ),
  ).toBeLessThan(1e-8);
  const sight = new Vector3(0.3, -0.5, 0.8).normalize();
  const seen = (splats: Splat[], along: Vector3) => splats.flatMap((splat) => [...colourOf(splat, along)]);
  expect(worstGap(seen(after, sight.clone().applyQuaternion(turn)), seen(before, sight))).toBeLessThan(1e-5);
});

test('standing a scan upright turns and scales its splats, in the GLB as in the PLY', async () => {
  const lying = moved(
    [...BODY, ...SCENERY],
    new Matrix4().makeRotationX(Math.PI / 2).scale(new Vector3(9, 9, 9)),
  );
  const { glb, bytes, rig } = await rigger.rig(plyOf(lying), { ...GEOMETRIC, height: 1.8, format: 'ply' });
  expect(rig.report.up).toBe('+z');
  const { splats } = await SplatPlayer.load(glb);
  const stored = rowsOf(splats[0]?.cloud.rest ?? [], 9).slice(0, BODY.length);
  const written = readPly(bytes).slice(0, BODY.length);
  expect(
    worstGap(
      stored.flat(),
      written.flatMap((splat) => [...splat.centre, ...covarianceOf(splat)]),
    ),
  ).toBeLessThan(1e-6);
  const heightOf = (splat: Splat) => Number(covarianceOf(splat)[3]);
  expect(worstGap(written.map(heightOf), BODY.map(heightOf))).toBeLessThan(
    0.1 * Math.max(...BODY.map(heightOf)),
  );
});

test('edits and strokes work on splats, and leave the scenery alone', async () => {
  const character = await rigger.open(SCAN);
  const first = await character.rig({ ...GEOMETRIC, correctives: true });
  expect(first.report.warnings.join()).toMatch(/no correctives/);
  const again = await character.reweight(first.joints, GEOMETRIC);
  expect(again.joints.map(({ name }) => name)).toEqual(first.joints.map(({ name }) => name));
  expect(stillOf(again)).toEqual(stillOf(first));

  const fingertip = new Vector3(0.9, 1.42, 0);
  const joint = String(first.joints[0]?.name);
  const { skinIndices } = await character.touchWeights([
    { kind: 'pin', joint, point: fingertip.toArray(), radius: 0.15 },
  ]);
  const changed = [...BODY, ...SCENERY].filter(
    (_, splat) => skinIndices[4 * splat] !== again.skinIndices[4 * splat],
  );
  const within = BODY.filter(({ centre }) => centre.distanceTo(fingertip) < 0.15);
  expect(within).toEqual(expect.arrayContaining(changed));
  expect(changed.length).toBeGreaterThan(0.8 * within.length);
});

test('the command animates a rigged splat GLB, and the player shows what a posed PLY holds', async () => {
  const { glb } = await rigger.rig(SCAN, { ...GEOMETRIC, influences: 8 });
  // The validator is older than the extension, and knows none of its attributes.
  await expectValid(glb, ['MESH_PRIMITIVE_INVALID_ATTRIBUTE']);
  expect(jsonOf(glb).meshes?.[0]?.primitives[0]).toMatchObject({
    mode: 0,
    extensions: { KHR_gaussian_splatting: { kernel: 'ellipse', colorSpace: 'srgb_rec709_display' } },
  });
  const walking = await rigger.animate(glb, { motions: ['idle', 'walk'], rootMotion: true });
  const cwd = scratchFolder({ 'a.glb': walking.glb });
  const line = [
    join(PROJECT, 'bin/marrow.js'),
    ...'animate a.glb -o a.ply --take walk --time 0.31'.split(' '),
  ];
  expect(spawnSync(process.execPath, line, { cwd, encoding: 'utf8' })).toMatchObject({ status: 0 });
  const expected = readPly(readFileSync(join(cwd, 'a.ply')));
  expect(worstGap(centresOf(expected), centresOf([...BODY, ...SCENERY]))).toBeGreaterThan(0.2);

  const player = await SplatPlayer.load(walking.glb);
  player.play('walk');
  player.update(0.31);
  await player.settle();
  const posed = rowsOf(player.splats[0]?.posed ?? [], 12);
  expect(
    worstGap(
      posed.flatMap((row) => row.slice(0, 3)),
      centresOf(expected),
    ),
  ).toBeLessThan(1e-4);
  const covariances = expected.slice(0, BODY.length).flatMap((splat) => covarianceOf(splat));
  expect(
    worstGap(
      posed.slice(0, BODY.length).flatMap((row) => row.slice(3, 9)),
      covariances,
    ),
  ).toBeLessThan(1e-7);
  const [hit] = new Raycaster(new Vector3(0, 1.15, 1.25), new Vector3(0, 0, -1)).intersectObject(
    player.object,
  );
  expect(BODY[Number(hit?.index)]?.centre.z).toBeGreaterThan(0.1);
  player.dispose();

  const refusal = (options: object) =>
    rigger.animate(walking.glb, { format: 'ply', ...options }).catch(String);
  expect(await refusal({})).toMatch(/one pose.*"idle", "walk"/);
  expect(await refusal({ take: 'walk', time: 99 })).toMatch(/ends at/);
  expect(await refusal({ format: 'glb', motions: ['walk'], time: 0 })).toMatch(/only for a posed PLY/);
});

test('arms come away from the body cleanly, and take along what a hand holds', async () => {
  const arm: Limb = [
    [0.19, 1.42, 0],
    [0.19, 1.14, 0],
    [0.24, 0.9, 0],
    [0.26, 0.8, 0],
  ];
  const ball = new SphereGeometry(0.15).translate(0.33, 0.66, 0);
  const maker = new Scanner(6);
  const body = maker.surface(person(arm), 6000);
  const held = maker.surface(meshOf(ball), 800);
  const joints: Joint[] = [];
  const chain = (names: string[], places: Vector[], from: number) => {
    for (const [at, position] of places.entries()) {
      const parent = at === 0 ? from : joints.length - 1;
      joints.push({ name: String(names[at]), parent, position, rotation: [0, 0, 0, 1], deforms: at < 3 });
    }
  };
  chain(
    ['Hips', 'Spine', 'Head', 'Top'],
    [
      [0, 0.95, 0],
      [0, 1.2, 0],
      [0, 1.55, 0],
      [0, 1.8, 0],
    ],
    -1,
  );
  for (const [side, sign] of [
    ['Left', 1],
    ['Right', -1],
  ] as const) {
    const onSide = (places: Limb) => places.map(([x, y, z]): Vector => [sign * x, y, z]);
    chain(
      ['Arm', 'ForeArm', 'Hand', 'HandEnd'].map((name) => side + name),
      onSide(arm),
      1,
    );
    chain(
      ['UpLeg', 'Leg', 'Foot', 'ToeEnd'].map((name) => side + name),
      onSide(LIMBS.standing),
      0,
    );
  }
  const character = await rigger.open(plyOf([...body, ...held]));
  const { skinIndices, skinWeights } = await character.reweight(joints, GEOMETRIC);
  const onArm = rowsOf(skinWeights, 4).map((row, splat) =>
    row.reduce(
      (sum, weight, slot) =>
        sum + (/Arm|Hand/.test(String(joints[Number(skinIndices[4 * splat + slot])]?.name)) ? weight : 0),
      0,
    ),
  );
  const isTorn = (splat: number) => Math.abs(Number(onArm[splat]) - 0.5) < 0.499;
  expect(body.filter(({ centre }, splat) => centre.y < 1.2 && isTorn(splat))).toEqual([]);
  expect(onArm.slice(body.length).filter((share) => share > 0.999).length).toBeGreaterThan(0.9 * held.length);
  expect(body.filter(({ centre: { x, y } }, splat) => y < 0.7 && x < 0.15 && onArm[splat])).toEqual([]);
});

test.each([
  [1, 'limb'],
  [2, 'torso'],
])('a scan saved in version %i resumes with its warnings, and its scenery stays', async (version, part) => {
  const character = await rigger.open(
    readFileSync(new URL(`fixtures/splats-v${version}.glb`, import.meta.url)),
  );
  const { rig, resumed } = (await character.saved()) as Saved;
  await character.setRig(rig);
  const rest = await character.pose({ rotations: {} });
  const raised = rowsOf(await character.pose({ rotations: {}, offset: [0, 1, 0] }));
  expect(resumed).toBe(true);
  expect(rig.report.warnings).toContain(
    '20 of its splats are apart from the figure. They stay still, on the joint Scenery.',
  );
  expect(rig.flaws[0]?.message).toBe(`The surface will stretch where the ${part} bends.`);
  expect(stillOf(rig)).toContain(true);
  expect(raised.map(([, y], splat) => Number(y) - Number(rest[3 * splat + 1]) < 0.5)).toEqual(stillOf(rig));
});
