import { decode } from 'fast-png';
import type { Character, Clip, FitTerm, Joint, Pixels, Progress } from 'marrow-rig';
import { Vector3 } from 'three';
import { beforeAll, expect, test } from 'vitest';
import { bytesOf, figureObj, PNG, rowsOf } from './support/figure.js';
import {
  BEAST,
  HINGES,
  meanGap,
  pointsOf,
  poseSequence,
  project,
  REST,
  renderFrame,
  SIDE,
} from './support/film.js';
import { expectValid, sharedRigger } from './support/inspect.js';
import { play } from './support/player.js';

const rigger = sharedRigger();
const POSES = poseSequence(8, [HINGES.knee], 0.12);
const FRAMES = POSES.map((pose) => renderFrame(pose));
let beast: Character;
let rig: Awaited<ReturnType<Character['rig']>>;

beforeAll(async () => {
  beast = await rigger.open(BEAST);
  rig = await beast.rig({ method: 'geometric', up: '+y', front: '+z' });
});

/** The distance left from the true poses, as a share of what holding still leaves. */
async function leftBy(clip: Clip, poses = POSES): Promise<number> {
  const glb = await beast.export({ clips: [clip] });
  await expectValid(glb);
  const played = (await play(glb)).sample(poses.length, (shot) => shot.vertices());
  const total = (guesses: Vector3[][]) =>
    guesses.reduce((sum, guess, at) => sum + meanGap(guess, poses[at] ?? []), 0);
  return total(played) / total(poses.map(() => REST));
}

test('a clip repeats the video, with its root motion, and the overlay lies on it', async () => {
  const seen: Progress[] = [];
  const followed = await beast.followVideo(
    { frames: FRAMES, fps: 10, name: 'kick' },
    { onProgress: (each) => seen.push(each) },
  );
  expect(await leftBy(followed.clip)).toBeLessThan(0.25);
  expect(followed).toMatchObject({ clip: { name: 'kick' }, warnings: [], suggestions: [] });
  expect(followed.clip.times.at(-1)).toBeCloseTo(0.7);
  expect(Math.min(...followed.overlap)).toBeGreaterThan(0.9);
  const root = project(new Vector3(...(rig.joints[0] as Joint).position).add(new Vector3(0, 0, 0.12)));
  expect(followed.overlay.at(-1)?.[0]).toBeCloseTo(root.x, 2);
  expect(followed.overlay.at(-1)?.[1]).toBeCloseTo(root.y, 2);
  const fractions = seen.map(({ fraction }) => fraction);
  expect(new Set(fractions).size).toBeGreaterThan(6);
  expect(fractions).toEqual(fractions.toSorted());
});

test('black bars beside the picture change neither the clip nor where the overlay lies on it', async () => {
  const frames = FRAMES.slice(0, 4);
  const padded = frames.map(({ data }) => {
    const wide = new Uint8Array(8 * SIDE * SIDE).map((_, at) => (at % 4 === 3 ? 255 : 0));
    for (let y = 0; y < SIDE; y++)
      wide.set(data.subarray(4 * SIDE * y, 4 * SIDE * (y + 1)), 2 * SIDE * (4 * y + 1));
    return { width: 2 * SIDE, height: SIDE, data: wide };
  });
  const { clip, overlay } = await beast.followVideo({ frames: padded });
  expect(await leftBy(clip, POSES.slice(0, 4))).toBeLessThan(0.25);
  expect(overlay[0]?.[0]).toBeCloseTo(
    0.25 + project(new Vector3(...(rig.joints[0] as Joint).position)).x / 2,
    2,
  );
});

test('a noisy video of a body without markings, on a shaded background, is still followed', async () => {
  let seed = 1;
  const noise = () => {
    seed = (seed * 16807) % 2147483647;
    return (seed % 17) - 8;
  };
  const poses = poseSequence(8, [HINGES.knee, HINGES.neck]);
  const frames = poses
    .map((pose) => renderFrame(pose, () => [150, 90, 60]))
    .map(({ data, ...size }) => ({
      ...size,
      data: data.map((value, at) => (at % 4 === 3 ? value : value - (30 * at) / data.length + noise())),
    }));
  expect(await leftBy((await beast.followVideo({ frames })).clip, poses)).toBeLessThan(0.4);
});

test('depth frames show a plain leg that swings along the line of sight', async () => {
  const poses = poseSequence(6, [{ ...HINGES.knee, axis: [0.53, 0, -0.85] }]);
  const frames = poses.map((pose) => renderFrame(pose, () => [150, 90, 60]));
  const depth = poses.map((pose) => renderFrame(pose, (_, far) => Array(3).fill(900 * (0.85 - far))));
  const follow = async (without: FitTerm[]) =>
    leftBy((await beast.followVideo({ frames, depth }, { without })).clip, poses);
  expect(await follow(['silhouette', 'flow'])).toBeLessThan(
    0.8 * (await follow(['silhouette', 'flow', 'depth'])),
  );
});

test('a bone that the video bends in its middle is offered a joint, which mends the fit', async () => {
  const [first, ...others] = rig.joints.filter(
    ({ name, position, deforms }) => deforms && /^leg.*_L/.test(name) && position[2] > 0,
  );
  await beast.editJoints(
    others.map(({ name }) => ({ kind: 'delete', joint: name })),
    { method: 'geometric' },
  );
  const before = await beast.followVideo({ frames: FRAMES });
  expect(before.suggestions.map(({ edit }) => edit)).toMatchObject([{ kind: 'add', parent: first?.name }]);
  await beast.editJoints(
    before.suggestions.map(({ edit }) => edit),
    { method: 'geometric' },
  );
  const after = await beast.followVideo({ frames: FRAMES });
  await beast.setRig(rig);
  expect(after.suggestions).toEqual([]);
  expect(Math.min(...after.overlap)).toBeGreaterThan(Math.min(...before.overlap));
});

const drawn = (isDark: (x: number, y: number) => boolean, width = SIDE): Pixels => ({
  width,
  height: SIDE,
  data: new Uint8Array(4 * width * SIDE).map((_, at) =>
    at % 4 < 3 && isDark((at >> 2) % width, (at >> 2) / width) ? 40 : 255,
  ),
});
const ring = drawn((x, y) => Math.abs(Math.hypot(x - 128, y - 128) - 80) < 15);
const [START] = FRAMES as [Pixels];

test.each([
  ['something else', [ring, ring], 'NO_MATCH', /does not show this model/],
  ['a cut to something else', [START, ring, ring, ring], 'NO_MATCH', /over a third of it, from frame 2/],
  ['nothing', [drawn(() => false), START], 'NO_MATCH', /nothing that stands out/],
  ['frames of two sizes', [START, drawn(() => true, 100)], 'NO_MATCH', /frame 2 is not the size/],
  ['a broken frame', [START, PNG.slice(0, 40)], 'INVALID_FILE', /frame 2 cannot be read/],
  ['one frame', [START], 'NO_CLIP', /fewer than two/],
  ['too many frames', Array(3001).fill(START), 'TOO_LARGE', /3,000 frames/],
])('a video of %s is refused by name', async (_, frames, code, cause) => {
  await expect(beast.followVideo({ frames, name: 'odd' })).rejects.toMatchObject({
    code,
    file: 'odd',
    reason: expect.stringMatching(cause),
  });
});

test('a cancelled fit leaves the character as it was', async () => {
  const controller = new AbortController();
  const onProgress = ({ fraction }: Progress) => fraction > 0 && controller.abort();
  await expect(
    beast.followVideo({ frames: FRAMES }, { signal: controller.signal, onProgress }),
  ).rejects.toMatchObject({ code: 'CANCELLED' });
  expect(meanGap(pointsOf(await beast.pose({ rotations: {} })), REST)).toBeLessThan(1e-6);
});

test('a video that holds the picture gives a clip that keeps still', async () => {
  const { png, prompts } = await beast.picture({ size: 400 });
  expect(prompts.join()).toMatch(/each leg.*its tail.*its head/);
  const { clip, overlap } = await beast.followVideo({ frames: [png, png] });
  expect(overlap[0]).toBeGreaterThan(0.95);
  const { vertices } = (await play(await beast.export({ clips: [clip] }))).at(1);
  expect(meanGap(vertices(), REST)).toBeLessThan(0.002);
});

test("the picture has the model's texture, on a background that stands out from it", async () => {
  const files = [
    { name: 'figure.obj', data: figureObj('mtllib figure.mtl\nusemtl skin') },
    { name: 'figure.mtl', data: bytesOf('newmtl skin\nKd 1 1 1\nmap_Kd red.png') },
    { name: 'red.png', data: PNG },
  ];
  const figure = await rigger.open(files);
  await figure.rig({ method: 'geometric' });
  const { width, height, data, channels } = decode((await figure.picture({ size: 256 })).png);
  const pixels = rowsOf(data, channels) as [number, number, number][];
  expect([width, height]).toEqual([256, 256]);
  expect(pixels.filter(([red, green, blue]) => red > 100 && green + blue < 20).length).toBeGreaterThan(3000);
  expect(new Set([...pixels.slice(0, 20 * 256), ...pixels.slice(-20 * 256)].map(String)).size).toBe(1);
});
