import fc from 'fast-check';
import type { AnimateOptions, Vector } from 'marrow-rig';
import { MathUtils, Matrix4, Quaternion, Vector3 } from 'three';
import { expect, test } from 'vitest';
import {
  type Angles,
  ARM,
  beast,
  bvhOf,
  CHEST,
  CONVENTIONS,
  FOOT,
  FOREARM,
  type Frame,
  glbOf,
  HAND,
  HEAD,
  HIPS,
  human,
  matricesOf,
  RIGHT,
  rotationOf,
  SHIN,
  THIGH,
} from './support/capsule-rigs.js';
import { bytesOf, figureObj } from './support/figure.js';
import { sharedRigger } from './support/inspect.js';
import { lowestOf, openRigged, play, positionOfNode, slideOf } from './support/player.js';

const rigger = sharedRigger();

const RESTS: Record<string, Angles> = {
  T: {},
  A: { [ARM]: [0, 0, -45], [ARM + RIGHT]: [0, 0, 45] },
  lunge: {
    [ARM]: [30, -30, -60],
    [FOREARM]: [0, -80, 0],
    [ARM + RIGHT]: [0, 0, -50],
    [THIGH]: [-70, 0, 10],
    [SHIN]: [90, 0, 0],
  },
};

/** A leap, so that no foot is planted and every limb is free to match. */
const DANCE = Array.from({ length: 9 }, (_, key): Frame => {
  const swing = Math.sin(key * 0.6);
  return {
    offset: [0, 0.7, 0.3 * key],
    angles: {
      [HIPS]: [5, 10 * key, 0],
      [CHEST]: [15 * swing, 20, 0],
      [HEAD]: [0, 40 * swing, 0],
      [ARM]: [20, 30 * swing, -50],
      [FOREARM]: [0, -60 - 30 * swing, 0],
      [ARM + RIGHT]: [-40, 20, -40 * swing],
      [FOREARM + RIGHT]: [0, 45, 0],
      [THIGH]: [-40 * swing, 0, 10],
      [SHIN]: [50 + 30 * swing, 0, 0],
      [THIGH + RIGHT]: [30 * swing, -15, 0],
      [SHIN + RIGHT]: [35, 0, 0],
    },
  };
});

const bvhFile = (text: string) => ({ name: 'dance.bvh', data: bytesOf(text) });
const PERSON = await glbOf(human());
const BVH = bvhOf(human(), DANCE);

/** Limbs must point as the dancer's do. Returns the most degrees by which any bone differs, twist included. */
async function missOf(target: Uint8Array, options: AnimateOptions): Promise<number> {
  const { glb, clips } = await rigger.animate(target, options);
  expect(clips[0]?.times.length).toBe(DANCE.length);
  const player = await play(glb);
  const rotationOf = (matrix?: Matrix4) => new Quaternion().setFromRotationMatrix(matrix as Matrix4);
  const misses = DANCE.flatMap((frame, key) => {
    const { joints } = player.at(Number(clips[0]?.times[key]));
    const wanted = matricesOf(human(), frame);
    for (const joint of [ARM, FOREARM, THIGH, SHIN]) {
      const [from, to] = [joint, joint + 1].map((end) =>
        new Vector3().setFromMatrixPosition(wanted[end] as Matrix4),
      );
      const bone = positionOfNode(joints[joint + 1]).sub(positionOfNode(joints[joint]));
      expect(bone.angleTo((to as Vector3).sub(from as Vector3))).toBeLessThan(0.005);
    }
    return [
      HIPS,
      CHEST,
      HEAD,
      ...[ARM, FOREARM, HAND, THIGH, SHIN].flatMap((joint) => [joint, joint + RIGHT]),
    ].map((joint) => rotationOf(joints[joint]?.matrixWorld).angleTo(rotationOf(wanted[joint])));
  });
  return MathUtils.radToDeg(Math.max(...misses));
}

test.each(Object.keys(RESTS).flatMap((from) => Object.keys(RESTS).map((to) => [from, to])))(
  'a clip that rests in a %s plays on a rig that rests in a %s',
  async (from, to) => {
    const clip = await glbOf(human(CONVENTIONS.unreal), {
      rest: RESTS[from],
      isRolled: true,
      takes: { dance: DANCE },
    });
    // A small twist in a rest pose passes for anatomy, and stays.
    expect(
      await missOf(await glbOf(human(CONVENTIONS.mixamo, 0.7), { rest: RESTS[to] }), { clip }),
    ).toBeLessThan(to === 'lunge' ? 10 : 3);
  },
);

test('names are recognised in any convention, with any prefix, in any case', async () => {
  const prefixes = fc.constantFrom(
    '',
    'mixamorig:',
    'mixamorig7_',
    'Character1_',
    'DEF-',
    'Hero|rig:',
    'Take 2 ',
  );
  const cases = fc.constantFrom(
    String,
    (name: string) => name.toLowerCase(),
    (name: string) => name.toUpperCase(),
  );
  for (const convention of Object.values(CONVENTIONS)) {
    const holds = fc.asyncProperty(prefixes, cases, async (prefix, recase) => {
      const bones = human(convention).map((bone) => ({ ...bone, name: recase(prefix + bone.name) }));
      expect(await missOf(PERSON, { clip: bvhFile(bvhOf(bones, DANCE)) })).toBeLessThan(3);
    });
    await fc.assert(holds, { numRuns: 5, seed: convention.length });
  }
});

test.each<[string, string | Uint8Array]>([
  ['CRLF', BVH.replaceAll('\n', '\r\n')],
  ['CR and no last line end', BVH.trim().replaceAll('\n', '\r')],
  ['tabs and blank lines', BVH.replaceAll(' ', ' \t').replaceAll('\n', '\n\n\t')],
  ['lower case', BVH.toLowerCase()],
  ['braces beside names', BVH.replaceAll('\n{\n', '{ ').replace('Frames: ', 'Frames :')],
  ['a byte order mark', `\ufeff${BVH}`],
  ['UTF-16', Buffer.from(`\ufeff${BVH}`, 'utf16le')],
  ['decimal commas', BVH.replaceAll('.', ',')],
  ...(['XYZ', 'XZY', 'YXZ', 'YZX', 'ZYX'] as const).map((order): [string, string] => [
    `${order} channels`,
    bvhOf(human(), DANCE, order),
  ]),
])('a BVH file may have %s', async (_, content) => {
  const clip = typeof content === 'string' ? bytesOf(content) : content;
  expect(await missOf(PERSON, { clip })).toBeLessThan(3);
});

test('a clip made with Z up, in other units, plays upright', async () => {
  const armature = new Matrix4()
    .makeRotationFromQuaternion(rotationOf([90, 0, 0]))
    .scale(new Vector3().setScalar(40));
  const clip = await glbOf(human(), { armature, takes: { dance: DANCE } });
  expect(await missOf(PERSON, { clip })).toBeLessThan(3);
});

test('root motion is scaled by the legs, and left out unless asked for', async () => {
  const target = await glbOf(human(CONVENTIONS.mixamo, 0.5));
  const travelOf = async (rootMotion: boolean) => {
    const { glb } = await rigger.animate(target, { clip: bvhFile(BVH), rootMotion });
    const [from, to] = (await play(glb)).sample(2, ({ joints }) => positionOfNode(joints[HIPS]).z);
    return Number(to) - Number(from);
  };
  expect(await travelOf(true)).toBeCloseTo(0.5 * 2.4, 1);
  expect(await travelOf(false)).toBeCloseTo(0, 1);
});

test.each([
  ['person', human(), human(CONVENTIONS.vrm, 0.5)],
  [
    'quadruped',
    beast(2),
    beast(2).map((bone) => ({
      ...bone,
      at: bone.at.map((value, axis) => value * (axis === 1 ? 1.5 : 1)) as Vector,
    })),
  ],
  ['biped', human(), beast(1)],
])('a walk keeps its feet planted on a %s of another build', async (_, source, target) => {
  const walk = await rigger.animate(await glbOf(source), { motions: ['walk'], rootMotion: true });
  const { glb, clips } = await rigger.animate(await glbOf(target), { clip: walk.glb, rootMotion: true });
  const { sample } = await play(glb);
  const frames = sample(Number(clips[0]?.times.length) / 2 + 0.5, (shot) => shot.vertices());
  const lows = frames.map(lowestOf);
  const floor = Math.min(...lows);
  expect(clips[0]?.loops).toBe(true);
  expect(floor).toBeGreaterThan(-3e-3);
  expect(Math.max(...lows)).toBeLessThan(floor + 0.02);
  expect(slideOf(frames, floor, 0.002)).toBeLessThan(0.03);
  expect(Number(frames.at(-1)?.[0]?.z) - Number(frames[0]?.[0]?.z)).toBeGreaterThan(0.4);
});

test('every take is kept unless one is named, and bones that drive nothing are named', async () => {
  const bones = [...human(), { name: 'Sword <b>', parent: HAND, at: [0.8, 1.4, 0.1] as Vector }];
  const clip = await glbOf(bones, {
    takes: { 'Rig|Dance': DANCE, Still: [{ angles: { [FOOT]: [10, 0, 0] } }] },
  });
  const character = await openRigged(rigger, PERSON);
  expect(await character.retarget(clip)).toMatchObject({
    clips: [{ name: 'Rig|Dance', loops: false }, { name: 'Still' }],
    unmapped: ['Sword <b>'],
    warnings: [expect.stringContaining('Sword <b>')],
  });
  expect((await character.retarget(clip, { take: 'dance' })).clips).toMatchObject([{ name: 'Rig|Dance' }]);
  await expect(character.retarget(clip, { take: 'Run' })).rejects.toMatchObject({
    code: 'NO_CLIP',
    message: expect.stringContaining('"Rig|Dance", "Still"'),
  });
});

test('a broken clip is refused by name, and leaves the rig as it was', async () => {
  const character = await openRigged(rigger, PERSON);
  const before = await character.export();
  const whole = await glbOf(human(), { takes: { dance: DANCE } });
  const refusals: [string, string | Uint8Array, string, string][] = [
    ['a.bvh', '', 'INVALID_FILE', 'empty'],
    ['a.bvh', 'Dear diary', 'INVALID_FILE', 'line 1'],
    ['a.bvh', BVH.slice(0, 900), 'INVALID_FILE', 'damaged'],
    ['a.bvh', BVH.slice(0, -40), 'INVALID_FILE', 'too few numbers'],
    ['a.bvh', BVH.replace('Frames: 9', 'Frames: 12'), 'INVALID_FILE', '9 of its 12 frames'],
    ['a.bvh', BVH.replace(/\S+\n$/, 'NaN\n'), 'INVALID_FILE', '"NaN"'],
    ['a.bvh', BVH.replace('Yrotation', 'Wrotation'), 'INVALID_FILE', 'a channel'],
    ['a.bvh', BVH.replace(/Time: \S+/, 'Time: 0'), 'INVALID_FILE', 'frame time'],
    ['a.bvh', BVH.replace('Frames: 9', 'Frames: 900000000'), 'TOO_LARGE', '100,000 frames'],
    ['a.bvh', `HIERARCHY ROOT a {${' JOINT b {'.repeat(2000)}`, 'TOO_LARGE', '1,024 joints'],
    ['a.bvh', bvhOf(beast(0), [{ angles: {} }]), 'WRONG_BODY', 'no limb in common'],
    ['a.glb', whole.slice(0, -100), 'INVALID_FILE', 'damaged'],
    ['a.glb', PERSON, 'NO_CLIP', 'no animation'],
    ['a.obj', figureObj(), 'NO_CLIP', 'no motion'],
    ['a.usd', '#usda 1.0', 'UNSUPPORTED_FORMAT', 'BVH'],
  ];
  for (const [name, content, code, hint] of refusals) {
    const data = typeof content === 'string' ? bytesOf(content) : content;
    await expect(character.retarget({ name, data })).rejects.toMatchObject({
      code,
      file: name,
      reason: expect.stringContaining(hint),
    });
  }
  expect(Buffer.from(await character.export()).equals(before)).toBe(true);
});
