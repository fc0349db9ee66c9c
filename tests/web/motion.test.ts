import fc from 'fast-check';
import type { Clip, MotionName, PoseKey, Quaternion, Vector } from 'marrow-rig';
import { Box3, Matrix4, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { BODIES, CROUCH } from './support/bodies.js';
import {
  ARM,
  type Bone,
  CONVENTIONS,
  FOOT,
  FOREARM,
  glbOf,
  HAND,
  HEAD,
  HIPS,
  human,
  RIGHT,
  rotationOf,
  SHIN,
  THIGH,
} from './support/capsule-rigs.js';
import { expectValid, jsonOf, sharedRigger } from './support/inspect.js';
import { lowestOf, openRigged, play, positionOfNode, slideOf } from './support/player.js';

const rigger = sharedRigger();

const keyOf = (track: Float32Array | undefined, key: number, width: number) =>
  Array.from(track?.slice(key * width).slice(0, width) ?? []);

const poseAt = ({ rotations, offsets }: Clip, key: number) => ({
  rotations: Object.fromEntries(
    Object.entries(rotations).map(([name, track]) => [name, keyOf(track, key, 4) as Quaternion]),
  ),
  offset: offsets && (keyOf(offsets, key, 3) as Vector),
});

const spanOf = (values: number[]) => Math.max(...values) - Math.min(...values);

test.each([
  'person',
  'short-legged person in a crouch',
  'biped',
  'quadruped',
  'lizard',
  'insect',
  'spider',
] as const)('a %s walks and runs forward on feet that neither slide nor sink', async (body) => {
  const { glb } = await rigger.animate(await BODIES[body](), { motions: ['walk', 'run'], rootMotion: true });
  const travels: number[] = [];
  for (const name of ['walk', 'run']) {
    const { sample, duration } = await play(glb, name);
    const frames = sample(41, (shot) => shot.vertices());
    const [first, last] = [frames[0], frames.at(-1)].map((frame) =>
      new Box3().setFromPoints(frame ?? []),
    ) as [Box3, Box3];
    const lows = frames.map(lowestOf);
    expect(Math.min(...lows), name).toBeGreaterThan(-2e-3);
    expect(name === 'walk' ? Math.max(...lows) : Math.min(...lows), name).toBeLessThan(7e-3);
    expect(slideOf(frames, Math.min(...lows), 0.002 * first.max.y), name).toBeLessThan(0.01 * first.max.y);
    travels.push((last.min.z - first.min.z) / duration);
  }
  expect(travels[0]).toBeGreaterThan(0.2);
  expect(travels[1]).toBeGreaterThan(2 * Number(travels[0]));
});

test('a walker swings each arm against its leg, shifts its weight, and spaces its arms on request', async () => {
  const file = await BODIES.person();
  const walk = async (armSpacing: number) =>
    (await play((await rigger.animate(file, { motions: ['walk'], armSpacing })).glb)).sample(25, (shot) =>
      shot.joints.map(positionOfNode),
    );
  const frames = await walk(0);
  const along = (joint: number, axis: 'x' | 'y' | 'z', from = frames) =>
    from.map((places) => Number(places[joint]?.[axis]));
  const leadOf = (joint: number) =>
    along(joint, 'z').map((z, frame) => z - Number(along(joint + RIGHT, 'z')[frame]));
  const [hands, feet] = [leadOf(HAND), leadOf(FOOT)];
  const together = hands.reduce((sum, lead, frame) => sum + lead * Number(feet[frame]), 0);
  expect(together / Math.hypot(...hands) / Math.hypot(...feet)).toBeLessThan(-0.9);
  expect(spanOf(along(HAND, 'z'))).toBeGreaterThan(0.3);
  expect(spanOf(along(HIPS, 'x'))).toBeGreaterThan(0.02);
  expect(spanOf(along(HEAD, 'y'))).toBeGreaterThan(0.015);
  expect(spanOf(along(HIPS, 'z'))).toBeLessThan(0.05);
  expect(Math.min(...along(HAND, 'x', await walk(25)))).toBeGreaterThan(Math.max(...along(HAND, 'x')) + 0.1);
});

test.each([ARM, FOREARM, THIGH, SHIN])('a person is still one with limb joint %i renamed', async (joint) => {
  const wave = async (bones: Bone[]) =>
    (await play((await rigger.animate(await glbOf(bones), { motions: ['wave'] })).glb))
      .at(1)
      .joints.map(positionOfNode);
  const expected = await wave(human());
  const found = await wave(
    human().map((bone, index) => (index === joint ? { ...bone, name: 'mine' } : bone)),
  );
  expect(Math.max(...found.map((place, index) => place.distanceTo(expected[index] as Vector3)))).toBeLessThan(
    0.03,
  );
});

test('a tail trails behind a jump, which itself does not move it', async () => {
  const bones = human();
  for (const place of [1, 2, 3])
    bones.push({
      name: `tail_${place}`,
      parent: place === 1 ? HIPS : bones.length - 1,
      at: [0, 0.95, -0.2 * place],
    });
  const clip = await (await openRigged(rigger, await glbOf(bones))).motion('jump');
  expect(
    spanOf(Array.from(clip.times, (_, key) => Number(keyOf(clip.rotations.tail_1, key, 4)[0]))),
  ).toBeGreaterThan(0.1);
});

test('a walk is the same in any unit, along any axes, from any rest pose', async () => {
  const directions = async (file: Uint8Array, back: Matrix4) =>
    (await play((await rigger.animate(file, { motions: ['walk'] })).glb))
      .sample(5, ({ joints }) =>
        [ARM, FOREARM, THIGH, SHIN].map((joint) =>
          positionOfNode(joints[joint + 1])
            .sub(positionOfNode(joints[joint]))
            .transformDirection(back),
        ),
      )
      .flat();
  const expected = await directions(await BODIES.person(), new Matrix4());
  const quarter = fc.constantFrom(0, 90, 180, 270);
  const cases = [
    fc.tuple(quarter, quarter, quarter),
    fc.constantFrom(0.01, 1, 100),
    fc.integer({ min: -70, max: 30 }),
  ] as const;
  const holds = fc.asyncProperty(...cases, async (degrees, scale, drop) => {
    const armature = new Matrix4().compose(
      new Vector3(3, -2, 1).multiplyScalar(scale),
      rotationOf(degrees),
      new Vector3().setScalar(scale),
    );
    const file = await glbOf(human(), {
      armature,
      isRolled: true,
      rest: { [ARM]: [0, 0, drop], [ARM + RIGHT]: [0, 0, -drop] },
    });
    const found = await directions(file, armature.clone().invert());
    for (const [index, direction] of found.entries())
      expect(direction.angleTo(expected[index] as Vector3)).toBeLessThan(0.12);
  });
  await fc.assert(holds, { numRuns: 6, seed: 6 });
});

test('Three.js plays an exported clip as Marrow skins it, under a turned and scaled armature', async () => {
  const armature = new Matrix4().compose(
    new Vector3(1, 0, 2),
    rotationOf([0, 90, 0]),
    new Vector3().setScalar(0.5),
  );
  const character = await openRigged(
    rigger,
    await glbOf(human(), { armature, isRolled: true, rest: CROUCH }),
  );
  const clip = await character.motion('run', { rootMotion: true });
  const player = await play(await character.export({ clips: [clip] }));
  for (const key of [0, 7, 19, clip.times.length - 1]) {
    const ours = await character.pose(poseAt(clip, key));
    const gaps = player
      .at(Number(clip.times[key]))
      .vertices()
      .map((point, vertex) => point.distanceTo(new Vector3().fromArray(ours, 3 * vertex)));
    expect(Math.max(...gaps)).toBeLessThan(1e-5);
  }
});

test('a floor root takes only the travel, and the hips the bounce', async () => {
  const bones = human(CONVENTIONS.unreal).map((bone) => ({ ...bone, parent: bone.parent + 1 }));
  const file = await glbOf([{ name: 'root', parent: -1, at: [0, 0, 0] }, ...bones]);
  const { glb, clips } = await rigger.animate(file, { motions: ['run'], rootMotion: true });
  const frames = (await play(glb)).sample(9, ({ joints }) => joints.slice(0, 2).map(positionOfNode));
  const stride = Number(frames[8]?.[0]?.z);
  expect(stride).toBeGreaterThan(1.5);
  for (const [step, [root]] of frames.entries())
    expect(root?.distanceTo(new Vector3(0, 0, (stride * step) / 8))).toBeLessThan(1e-4);
  expect(spanOf(frames.map(([, hips]) => Number(hips?.y)))).toBeGreaterThan(0.02);
  const [read] = (await (await openRigged(rigger, glb)).saved())?.clips ?? [];
  expect([...(read?.offsets ?? [])]).toEqual(
    Array.from(clips[0]?.offsets ?? [], (value) => expect.closeTo(value, 4)),
  );
});

test('animate leaves the rig and the other clips as they were, and numbers a clip whose name is taken', async () => {
  const file = await glbOf(human(), {
    takes: { own: [{ angles: {} }, { angles: CROUCH }], walk: [{ angles: CROUCH }] },
  });
  const { glb } = await rigger.animate(file, { motions: ['walk'] });
  await expectValid(glb);
  expect(jsonOf(glb).animations?.map(({ name }) => name)).toEqual(['own', 'walk', 'walk 2']);
  expect(jsonOf(glb).nodes).toEqual(jsonOf(file).nodes);
  expect((await play(glb, 'own')).at(0.05).vertices()).toEqual((await play(file, 'own')).at(0.05).vertices());
  expect((await play(glb, 'walk 2')).duration).toBeGreaterThan(0.8);
});

test('poses become a clip, in order of time, which a file gives back', async () => {
  const character = await openRigged(rigger, await BODIES.person());
  const bent = rotationOf([0, -90, 0]).toArray() as Quaternion;
  const keys: PoseKey[] = [
    { time: 2, pose: { rotations: { LeftForeArm: bent }, offset: [0, 1, 0] as Vector } },
    { time: 0, pose: { rotations: {} } },
  ];
  const glb = await character.export({
    clips: [await character.clipFromPoses('bend', keys, { loops: true })],
  });
  const hand = positionOfNode((await play(glb)).at(1).joints[HAND]);
  expect(hand.distanceTo(new Vector3(0.46 + 0.26 * Math.SQRT1_2, 1.92, 0.26 * Math.SQRT1_2))).toBeLessThan(
    1e-4,
  );
  const [clip] = (await (await openRigged(rigger, glb)).saved())?.clips ?? [];
  expect(clip).toMatchObject({ name: 'bend', loops: true, times: Float32Array.of(0, 2) });
  expect(poseAt(clip as Clip, 1)).toEqual({
    rotations: { LeftForeArm: bent.map((value) => expect.closeTo(value, 5)) },
    offset: [0, 1, 0].map((value) => expect.closeTo(value, 5)),
  });
  await expect(character.clipFromPoses('twice', [...keys, ...keys])).rejects.toMatchObject({
    code: 'INVALID_ARGUMENT',
  });
});

test('a motion that cannot be made is refused with the remedy', async () => {
  const character = await openRigged(rigger, await BODIES.snake());
  await expect(character.motion('walk')).rejects.toMatchObject({
    code: 'WRONG_BODY',
    message: expect.stringContaining('slither'),
  });
  await expect(character.motion('hop' as MotionName)).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
  await expect(character.motion('idle', { armSpacing: Number.NaN })).rejects.toMatchObject({
    code: 'INVALID_ARGUMENT',
  });
  await expect(
    rigger.animate({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] }, { motions: ['idle'] }),
  ).rejects.toMatchObject({ code: 'NO_RIG' });
});
