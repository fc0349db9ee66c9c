import type { Discovered, Rig } from 'marrow-rig';
import { Vector3 } from 'three';
import { expect, test } from 'vitest';
import { FIGURE } from './support/figure.js';
import { BEAST, HINGES, meanGap, meshOf, poseSequence, REST, renderFrame } from './support/film.js';
import { Fixture } from './support/gltf.js';
import { expectValid, sharedRigger } from './support/inspect.js';
import { play } from './support/player.js';

const rigger = sharedRigger();
const UPRIGHT = { up: '+y', front: '+z' } as const;
const POSES = poseSequence(7, undefined, 0.1);

const jointsOf = ({ joints }: Rig) => joints.filter(({ deforms, parent }) => deforms && parent >= 0);

/** A hinge's joint may lie anywhere on its axis, which is X. */
function expectHingesAlone({ rig }: Discovered, within: number): void {
  const joints = jointsOf(rig);
  for (const { pivot } of Object.values(HINGES)) {
    const gaps = joints.map(({ position: [, y, z] }) => Math.hypot(y - pivot[1], z - pivot[2]));
    expect(Math.min(...gaps)).toBeLessThan(within);
  }
  const inStillLegs = joints.filter(
    ({ position: [x, y, z] }) => y < 0.55 && Math.abs(z) < 0.5 && (x < 0 || z < 0),
  );
  expect(inStillLegs).toEqual([]);
  expect(joints.length).toBeLessThanOrEqual(6);
}

async function leftBy(glb: Uint8Array, poses: Vector3[][]): Promise<number> {
  await expectValid(glb);
  const played = (await play(glb)).sample(poses.length, (shot) => shot.vertices());
  return Math.max(...played.map((vertices, at) => meanGap(vertices, poses[at] ?? [])));
}

test('a mesh sequence gives named joints at its hinges and no others, and a clip that repeats it', async () => {
  const found = await rigger.discover(BEAST, { ...UPRIGHT, frames: POSES.slice(1).map(meshOf), fps: 6 });
  expectHingesAlone(found, 0.03);
  expect(
    jointsOf(found.rig)
      .map(({ name }) => name)
      .join(),
  ).toMatch(/^(?=.*leg1_1_L)(?=.*tail_1)(?=.*(neck_1|head))/);
  expect(found.rig.report).toMatchObject({ backend: 'geometric', body: 'creature' });
  expect(found.clips[0]?.times.at(-1)).toBeCloseTo(1);
  expect(await leftBy(found.bytes, POSES)).toBeLessThan(0.002);
});

test('a morph animation is evidence too', async () => {
  const fixture = new Fixture();
  const poses = poseSequence(3, [HINGES.tail]);
  const flat = (points: Vector3[]) => points.flatMap((point) => point.toArray());
  fixture.primitive.attributes = { POSITION: fixture.add(flat(REST), 'VEC3') };
  fixture.primitive.indices = fixture.add(Uint32Array.from(BEAST.indices), 'SCALAR');
  fixture.primitive.targets = poses.slice(1).map((pose) => ({
    POSITION: fixture.add(flat(pose.map((point, at) => point.clone().sub(REST[at] as Vector3))), 'VEC3'),
  }));
  fixture.mesh.extras = { targetNames: ['', ''] };
  fixture.addClip('wag', 0, 'weights', fixture.add([1, 0, 0, 1], 'SCALAR'));
  const { rig, clips, bytes } = await rigger.discover(fixture.bytes(), UPRIGHT);
  expect(jointsOf(rig).map(({ name }) => name)).toEqual(['tail_1']);
  expect(clips.map(({ name }) => name)).toEqual(['wag']);
  expect(await leftBy(bytes, poses.slice(1))).toBeLessThan(0.002);
});

test('a video gives the joints that move, and none in a limb that never bends', async () => {
  const poses = poseSequence(10);
  const found = await rigger.discover(BEAST, {
    ...UPRIGHT,
    videos: [{ frames: poses.map((pose) => renderFrame(pose)) }],
  });
  expectHingesAlone(found, 0.1);
  expect(await leftBy(found.bytes, poses)).toBeLessThan(0.015);
});

const shuffled = {
  ...BEAST,
  positions: meshOf(REST.map((_, at) => REST[(at * 7919) % REST.length] as Vector3)).positions,
};
const carried = meshOf(
  REST.map((point) =>
    point
      .clone()
      .applyAxisAngle(new Vector3(0, 1, 0), 2)
      .addScalar(1),
  ),
);

test.each([
  ['another mesh', [FIGURE], 'NO_MATCH', /72 triangles, not/],
  ['reordered vertices', [shuffled], 'NO_MATCH', /another order/],
  ['a body that moves as one piece', [BEAST, carried], 'NO_CLIP', /Nothing in its motion bends/],
  ['no motion', [], 'NO_CLIP', /no animation/],
])('frames with %s get a message and no rig', async (_, frames, code, cause) => {
  await expect(rigger.discover(BEAST, { frames })).rejects.toMatchObject({
    code,
    reason: expect.stringMatching(cause),
  });
});
