/** The whole set of built-in moves, as a game's controller needs it. */
import { zipSync } from 'fflate';
import type { AnimateOptions, Clip } from 'marrow-rig';
import { Box3, type Vector3 } from 'three';
import { expect, test } from 'vitest';
import { BODIES } from './support/bodies.js';
import { bow, bvhOf, FOOT, HAND, HEAD, HIPS, human, RIGHT } from './support/capsule-rigs.js';
import { marrow } from './support/command.js';
import { expectValid, jsonOf, sharedRigger } from './support/inspect.js';
import { lowestOf, openRigged, play, positionOfNode, slideOf } from './support/player.js';
import { scratchFolder } from './support/scratch.js';

const rigger = sharedRigger();

const EVERY_PLAN = 'idle turn-left turn-right attack hit death eat';
const ON_FOUR = `${EVERY_PLAN} walk run jump trot sit lie`;
const SETS = {
  person: `idle walk run sprint walk-back strafe-left strafe-right turn-left turn-right crouch sneak jump jump-start fall
    land attack punch kick block shoot cast throw hit death get-up sit pick-up talk wave cheer dance`,
  biped: `${EVERY_PLAN} walk run jump`,
  quadruped: ON_FOUR,
  lizard: `${ON_FOUR} swim`,
  spider: `${EVERY_PLAN} walk run jump`,
  dragon: `${ON_FOUR} take-off fly glide land`,
  snake: `${EVERY_PLAN} slither swim`,
};
/** The move that a one-shot starts from and the one that it leads to, where that is not `idle`. */
const adjoining = (isPerson: boolean): Record<string, [string, string?]> => ({
  death: ['idle'],
  'get-up': ['death', 'idle'],
  'jump-start': ['idle', 'fall'],
  'take-off': ['idle', 'fly'],
  land: [isPerson ? 'fall' : 'fly', 'idle'],
});

const gapOf = (one: Vector3[], other: Vector3[]) =>
  Math.max(...one.map((place, index) => place.distanceTo(other[index] as Vector3)));

async function placesIn(glb: Uint8Array, name?: string) {
  const { at, duration } = await play(glb, name);
  return (share: number) => at(share * duration).joints.map(positionOfNode);
}

test.each(Object.keys(SETS) as (keyof typeof SETS)[])(
  'a %s has its whole set: loops are seamless, one-shots meet their neighbours, and none sinks',
  async (body) => {
    const { glb, clips } = await rigger.animate(await BODIES[body](), { motions: ['all'] });
    await expectValid(glb);
    expect(clips.map(({ name }) => name).sort()).toEqual(SETS[body].split(/\s+/).sort());
    const rest = new Box3().setFromPoints((await play(glb, 'idle')).at(0).vertices());
    const size = rest.max.distanceTo(rest.min);
    for (const { name, loops, times } of clips) {
      const at = await placesIn(glb, name);
      expect
        .soft(Math.max(gapOf(at(0), at(0.23)), gapOf(at(0), at(0.4))), name)
        .toBeGreaterThan(0.002 * size);
      const lows = (await play(glb, name)).sample(23, (shot) => lowestOf(shot.vertices()));
      expect.soft(Math.min(...lows), name).toBeGreaterThan(-0.005 * rest.max.y);
      if (loops) {
        const step = 1 / (times.length - 1);
        const carried = at(1 - step).map((place, joint) => place.lerp(at(step)[joint] as Vector3, 0.5));
        expect.soft(gapOf(at(0), at(1)), name).toBeLessThan(1e-3);
        expect.soft(gapOf(at(0), carried), `${name} keeps its speed`).toBeLessThan(0.015 * size);
        continue;
      }
      const [before, after] = adjoining(body === 'person')[name] ?? ['idle', 'idle'];
      const start = (await placesIn(glb, before))(before === 'death' ? 1 : 0);
      expect.soft(gapOf(at(0), start), `${name} from ${before}`).toBeLessThan(0.02 * size);
      if (after)
        expect
          .soft(gapOf(at(1), (await placesIn(glb, after))(0)), `${name} to ${after}`)
          .toBeLessThan(0.02 * size);
    }
  },
);

test.each(['person', 'quadruped'] as const)(
  "a %s's planted feet stay put in every move, and the dead lie flat",
  async (body) => {
    const { glb, clips } = await rigger.animate(await BODIES[body](), { motions: ['all'], rootMotion: true });
    const standing = (await play(glb, 'idle')).at(0).vertices();
    const { y: height } = new Box3().setFromPoints(standing).max;
    for (const { name, times } of clips) {
      const frames = (await play(glb, name)).sample(Math.min(times.length, 70), (shot) => shot.vertices());
      const soles = frames.map((frame) =>
        frame.filter((_, vertex) => Number(standing[vertex]?.y) < 0.004 * height),
      );
      expect.soft(slideOf(soles, 0, 0.002 * height), name).toBeLessThan(0.01 * height);
      if (name !== 'death') continue;
      const { min, max } = new Box3().setFromPoints(frames.at(-1) ?? []);
      expect(min.y).toBeLessThan(0.01 * height);
      expect(max.y).toBeLessThan(0.45 * height);
    }
  },
);

test('gaits share their foot phase, and record the speed and the contacts that they have', async () => {
  const motions = ['walk', 'run', 'sprint', 'sneak', 'strafe-left', 'strafe-right', 'walk-back'] as const;
  const { glb, clips } = await rigger.animate(await BODIES.person(), {
    motions: [...motions],
    rootMotion: true,
  });
  for (const { name, times, speed, contacts } of clips) {
    const [at, seconds] = [await placesIn(glb, name), Number(times.at(-1))];
    expect(Number(at(1)[HIPS]?.distanceTo(at(0)[HIPS] as Vector3)) / seconds).toBeCloseTo(Number(speed), 2);
    const isDown = (foot: string, share: number) =>
      Number(contacts?.[foot]?.filter((time) => time <= share * seconds).length) % 2 === 1;
    expect(
      [isDown('left', 0.15), isDown('left', 0.8), isDown('right', 0.65), isDown('right', 0.3)],
      name,
    ).toEqual([true, false, true, false]);
  }
  const [read] = (await (await openRigged(rigger, glb)).saved())?.clips ?? [];
  expect(read).toMatchObject({ speed: clips[0]?.speed, contacts: clips[0]?.contacts });
});

test('speed, stride, energy and mirror each change what they name', async () => {
  const file = await BODIES.person();
  async function made(options: AnimateOptions) {
    const { glb, clips } = await rigger.animate(file, { motions: ['walk'], ...options });
    const [at, { times, speed = 0 }] = [await placesIn(glb), clips[0] as Clip];
    return {
      at,
      seconds: Number(times.at(-1)),
      speed,
      swing: Number(at(0.55)[HAND]?.z) - Number(at(0.05)[HAND]?.z),
    };
  }
  const [usual, fast, short] = [await made({}), await made({ speed: 2 }), await made({ stride: 0.5 })];
  expect([fast.seconds / usual.seconds, fast.speed / usual.speed]).toEqual([
    expect.closeTo(0.5),
    expect.closeTo(2),
  ]);
  expect([short.seconds / usual.seconds, short.speed / usual.speed]).toEqual([
    expect.closeTo(1),
    expect.closeTo(0.5),
  ]);
  expect((await made({ energy: 0.5 })).swing).toBeLessThan(0.65 * usual.swing);
  const [right, left] = [await made({ motions: ['kick'] }), await made({ motions: ['kick'], mirror: true })];
  const kicking = right.at(0.42)[FOOT + RIGHT] as Vector3;
  expect(kicking.y).toBeGreaterThan(0.6);
  expect(left.at(0.42)[FOOT]?.distanceTo(kicking.setX(-kicking.x))).toBeLessThan(0.01);
  const aside = await made({ motions: ['strafe-left'], mirror: true, rootMotion: true });
  expect(aside.at(1)[HIPS]?.x).toBeGreaterThan(0.5);
  expect(left.at(0.42)[HEAD]?.x).toBeCloseTo(-Number(right.at(0.42)[HEAD]?.x), 2);
});

test('the whole set adds under a megabyte, and `clipsOnly` leaves out the mesh', async () => {
  const file = await BODIES.person();
  const { glb } = await rigger.animate(file, { motions: ['all'] });
  expect(glb.length - file.length).toBeLessThan(1e6);
  const { glb: bare } = await rigger.animate(file, { motions: ['kick'], clipsOnly: true });
  await expectValid(bare);
  expect(jsonOf(bare).meshes).toBeUndefined();
  const [own, borrowed] = [
    await placesIn(glb, 'kick'),
    await placesIn((await rigger.animate(file, { clip: bare })).glb),
  ];
  expect(gapOf(own(0.42), borrowed(0.42))).toBeLessThan(0.12);
});

test('a folder gives the command its clips, and a zip gives the library its files', async () => {
  const takes = {
    'bow.bvh': Buffer.from(bvhOf(human(), bow(30))),
    'nod.bvh': Buffer.from(bvhOf(human(), bow(10))),
  };
  const inFolder = Object.fromEntries(Object.entries(takes).map(([name, data]) => [`clips/${name}`, data]));
  const folder = scratchFolder({ ...inFolder, 'clips/notes.txt': 'Hello', 'in.glb': await BODIES.person() });
  const { stdout } = marrow(folder, 'animate in.glb -o out.glb --clip clips');
  expect(stdout).toMatch(/added bow .* nod /);
  const character = await openRigged(rigger, await BODIES.person());
  const inputs = await character.splitClips([{ name: 'pack.zip', data: zipSync(takes) }]);
  const found = await Promise.all(inputs.map((input) => character.retarget(input)));
  expect(found.map(({ clips }) => clips[0]?.name)).toEqual(['bow', 'nod']);
});
