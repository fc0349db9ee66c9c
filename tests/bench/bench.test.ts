import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { IcosahedronGeometry, Matrix4, Vector3 } from 'three';
import { mergeVertices } from 'three/addons/utils/BufferGeometryUtils.js';
import { expect, test } from 'vitest';
import { ARM, CONVENTIONS, FOREARM, glbOf, human, SHIN, THIGH } from '../web/support/capsule-rigs.ts';
import { PROJECT, scratchFolder } from '../web/support/scratch.ts';
import { sentryFile } from '../web/support/sentry.ts';
import { timeBlender } from './blender.ts';
import { skeletonFigures, weightFigures } from './figures/figures.ts';
import { limbsOf } from './figures/limbs.ts';
import { areasOf, sumOf } from './figures/sampling.ts';
import { readRig } from './read.ts';
import { refine } from './refine.ts';
import { at, type Rig, sizeOf, withJoints } from './rig.ts';

// As an exporter leaves it: under a scaled armature, with bones on axes of their own.
const EXPORTED = { isRolled: true, armature: new Matrix4().makeScale(0.01, 0.01, 0.01) };
const KICK: Parameters<typeof glbOf>[1] = {
  takes: {
    kick: [0, 20, 40, 60].map((angle) => ({
      angles: {
        [ARM]: [0, 0, -angle],
        [FOREARM]: [0, -angle, 0],
        [THIGH]: [-angle, 0, 0],
        [SHIN]: [angle, 0, 0],
      },
    })),
  },
};

async function artistWith(making = KICK): Promise<Rig> {
  const folder = scratchFolder({ 'a.glb': await glbOf(human(), { ...EXPORTED, ...making }) });
  return readRig(join(folder, 'a.glb'));
}

const jointOf = ({ joints }: Rig, name: string) => joints.findIndex((joint) => joint.name === name);

test('a rig is perfect against itself', async () => {
  const artist = await artistWith();
  const { missed, ...skeleton } = skeletonFigures(artist, artist);
  expect(missed).toBeLessThan(0.5);
  expect(skeleton).toEqual({ limbs: 0, usable: 100, j2j: 0, joints: 1 });
  expect(weightFigures(artist, artist)).toMatchObject({ l1: 0, deformation: 0 });
});

test('a misplaced knee is worse, and one bone misses all', async () => {
  const artist = await artistWith();
  const knee = at(artist.joints, jointOf(artist, 'LeftLeg'));
  const position = knee.position.clone().add(new Vector3(0, -0.12 * sizeOf(artist), 0));
  const joints = artist.joints.map((joint) => (joint === knee ? { ...joint, position } : joint));
  const misplaced = skeletonFigures({ ...artist, joints }, artist);
  // One of twelve joints is 12 away.
  expect(misplaced).toMatchObject({ limbs: expect.closeTo(1), usable: 0 });
  expect(misplaced.j2j).toBeGreaterThan(0.3);
  expect(misplaced.missed).toBeGreaterThan(3);
  const rigid = withJoints(artist, (_, joint) => joint === 0);
  expect(skeletonFigures(rigid, artist)).toMatchObject({ missed: expect.closeTo(100), limbs: 25 });
});

test('weights that bleed from a leg to an arm are worse in every figure, even without a clip', async () => {
  const artist = await artistWith({});
  const [knee, arm] = [jointOf(artist, 'LeftLeg'), jointOf(artist, 'LeftArm')];
  const weights = artist.weights.map((own, vertex) =>
    own.has(knee) && vertex % 2 ? new Map([[arm, 1]]) : own,
  );
  const bled = weightFigures({ ...artist, weights }, artist);
  expect(bled.l1).toBeGreaterThan(0.02);
  expect(bled.deformation).toBeGreaterThan(0.1);
  expect(bled.stretch).toBeGreaterThan(1);
});

test.each(Object.entries(CONVENTIONS))("limbs are found by %s's names", (_, names) => {
  const joints = human(names).map((bone) => ({ ...bone, position: new Vector3(...bone.at) }));
  expect(limbsOf(joints).size).toBe(12);
  expect(limbsOf(joints).get('left knee')).toBe(at(joints, SHIN).position);
});

test('refining reaches a size and keeps the surface', async () => {
  const mesh = await artistWith();
  const fine = refine(mesh, 9000);
  expect([9000, 9001]).toContain(fine.indices.length / 3);
  expect(sumOf(areasOf(fine)) / sumOf(areasOf(mesh))).toBeCloseTo(1, 4);
});

test('Blender is timed at weighting the whole mesh', () => {
  const ball = mergeVertices(new IcosahedronGeometry(1, 2).deleteAttribute('uv'));
  const mesh = {
    positions: Float32Array.from(ball.getAttribute('position').array),
    indices: Uint32Array.from(ball.index?.array ?? []),
  };
  const joints = [-0.5, 0, 0.5].map((y, index) => ({
    name: '',
    parent: index - 1,
    position: new Vector3(0, y, 0),
  }));
  expect(timeBlender(mesh, joints, scratchFolder())).toEqual({ seconds: expect.any(Number), bare: 0 });
});

test('npm run bench scores the rigged files of a folder', async () => {
  const folder = scratchFolder({ 'a.glb': await glbOf(human(), KICK), 'broken.glb': 'glTF' });
  const args = ['run', 'bench', '--', 'quality', folder, '--only', 'skin', '--', '--method', 'geometric'];
  expect(spawnSync('npm', args, { cwd: PROJECT, encoding: 'utf8' })).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^mean of files \(1\)( +-){5}( +[\d.]+){3}$/m),
    stderr: expect.stringContaining('broken.glb is left out'),
  });
});

test('npm run bench counts the ready models of a labelled folder, and names what is wrong with the others', async () => {
  const [free, fused] = [await sentryFile({ spread: 0.5 }), await sentryFile()];
  const rows = ['file\tbody\tfront', 'free.glb\tHumanoid\t+Z', 'fused.glb\t\t-z +x', 'absent.glb'];
  const folder = scratchFolder({
    'free.glb': free,
    'fused.glb': fused,
    'index.tsv': `\ufeff${rows.join('\r\n')}`,
  });
  const args = ['run', '--silent', 'bench', '--', 'ready', folder, '--', '--separate', 'off'];
  const { stdout } = spawnSync('npm', args, { cwd: PROJECT, encoding: 'utf8' });
  expect(stdout.replace(/ +[\d.]+ +/g, ': ')).toContain(
    'free.glb: ready\nfused.glb: front webbing\nabsent.glb: refused\n',
  );
  expect(stdout).toContain('1 of 3 are ready');
  const mislabelled = scratchFolder({ 'index.tsv': 'file\tbody\nfree.glb\tquadruped' });
  expect(spawnSync('npm', args.with(5, mislabelled), { cwd: PROJECT, encoding: 'utf8' })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('the body of free.glb must be humanoid or creature'),
  });
}, 120_000);
