/** The figures of docs/benchmarks.md. Distances are percent of the artist's mesh's longest side. */
import type { Vector3 } from 'three';
import { addWeight, at, deformingPart, type Rig, sizeOf, skinned, vertexOf, withJoints } from '../rig.ts';
import { imitate } from './imitate.ts';
import { isHumanoid, limbsOf } from './limbs.ts';
import { posesOf, randomPoses } from './poses.ts';
import { movedOnto } from './rigid.ts';
import { areasOf, meanOf, samplesAt, spotsOn, sumOf } from './sampling.ts';

const USABLE_DISTANCE = 6;
const ABSENT_DISTANCE = 25;
// Few poses tear anything, so it takes many to steady the mean.
const STRETCH_POSES = 24;

function missed(ours: Rig, artist: Rig): number {
  const [spots, size] = [spotsOn(artist, 1200), sizeOf(artist)];
  const [mine, theirs] = [samplesAt(ours, spots), samplesAt(artist, spots)];
  const rest = theirs.map(({ point }) => point);
  let [rigged, unrigged] = [0, 0];
  for (const pose of posesOf(artist)) {
    const shape = theirs.map(({ point, weights }) => skinned(point, weights, pose));
    rigged += sumOf(imitate(ours.joints, mine, shape, size));
    unrigged += sumOf(movedOnto(rest, shape).map((point, index) => point.distanceTo(at(shape, index))));
  }
  return (100 * rigged) / unrigged;
}

function limbFigures(ours: Rig, artist: Rig): { limbs?: number; usable?: number } {
  const [mine, theirs, percent] = [limbsOf(ours.joints), limbsOf(artist.joints), 100 / sizeOf(artist)];
  if (!isHumanoid(theirs)) return {};
  const distances = [...theirs].map(([name, position]) => {
    const found = mine.get(name);
    return found ? percent * found.distanceTo(position) : ABSENT_DISTANCE;
  });
  return { limbs: meanOf(distances), usable: Math.max(...distances) < USABLE_DISTANCE ? 100 : 0 };
}

/** Both rigs must have the same vertices, in the same order. */
export function skeletonFigures(ours: Rig, artist: Rig) {
  const [mine, theirs] = [deformingPart(ours), deformingPart(artist)];
  const reach = (from: Rig, to: Rig) =>
    meanOf(from.joints.map((a) => Math.min(...to.joints.map((b) => a.position.distanceTo(b.position)))));
  return {
    missed: missed(mine, artist),
    ...limbFigures(ours, artist),
    j2j: (100 * meanOf([reach(mine, theirs), reach(theirs, mine)])) / sizeOf(artist),
    joints: mine.joints.length / theirs.joints.length,
  };
}

function stretch(whole: Rig): number {
  const rig = deformingPart(whole);
  const [areas, slack] = [areasOf(rig), 1e-4 * sizeOf(rig)];
  const rest = rig.weights.map((_, vertex) => vertexOf(rig, vertex));
  const edge = (points: Vector3[], triangle: number, side: number) =>
    at(points, at(rig.indices, 3 * triangle + side)).distanceTo(
      at(points, at(rig.indices, 3 * triangle + ((side + 1) % 3))),
    );
  const stretched = randomPoses(rig.joints, STRETCH_POSES).map((pose) => {
    const posed = rest.map((point, vertex) => skinned(point, at(rig.weights, vertex), pose));
    const doubles = (triangle: number) =>
      [0, 1, 2].some((side) => edge(posed, triangle, side) > 2 * edge(rest, triangle, side) + slack);
    return sumOf(areas.filter((_, triangle) => doubles(triangle)));
  });
  return (100 * meanOf(stretched)) / sumOf(areas);
}

/** Both rigs must also have the same joints, in any order. */
export function weightFigures(ours: Rig, artist: Rig) {
  // Blender's exporter adds these tips. A weight on one moves just as it would on its parent.
  const withoutTips = (rig: Rig) => withJoints(rig, ({ name }) => !name.endsWith('_end'));
  const [mine, theirs] = [withoutTips(ours), withoutTips(artist)];
  const counterparts = mine.joints.map(({ name }) => theirs.joints.findIndex((joint) => joint.name === name));
  if (counterparts.includes(-1)) throw new Error('Its joints were renamed.');
  const spots = spotsOn(artist, 4000);
  const gaps = samplesAt(theirs, spots);
  for (const [index, { weights }] of samplesAt(mine, spots).entries())
    for (const [joint, weight] of weights)
      addWeight(at(gaps, index).weights, at(counterparts, joint), -weight);
  const drifts = posesOf(theirs).map((pose) =>
    meanOf(gaps.map(({ point, weights }) => skinned(point, weights, pose).length())),
  );
  return {
    l1: meanOf(gaps.map(({ weights }) => sumOf([...weights.values()].map(Math.abs)))),
    deformation: (100 * meanOf(drifts)) / sizeOf(artist),
    stretch: stretch(ours),
  };
}
