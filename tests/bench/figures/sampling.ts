/** Seeded chance, so that one pair of rigs always gets the same figures. */
import { Triangle, Vector3 } from 'three';
import { addWeight, at, type Mesh, type Rig, vertexOf, type Weights } from '../rig.ts';

/** A point of the surface, as shares of three vertices. */
export type Spot = [vertex: number, share: number][];

export interface Sample {
  point: Vector3;
  weights: Weights;
}

/** Uniform between 0 and 1, both excluded: Park and Miller's generator. */
export function seededRandom(): () => number {
  let state = 123_456_789;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

export function areasOf(mesh: Mesh): number[] {
  return Array.from({ length: mesh.indices.length / 3 }, (_, triangle) =>
    new Triangle(
      ...[0, 1, 2].map((corner) => vertexOf(mesh, at(mesh.indices, 3 * triangle + corner))),
    ).getArea(),
  );
}

export const sumOf = (values: number[]) => values.reduce((sum, value) => sum + value, 0);
export const meanOf = (values: number[]) => sumOf(values) / values.length;

/** One in each of `count` equal parts of the area. */
export function spotsOn(mesh: Mesh, count: number): Spot[] {
  const [random, areas] = [seededRandom(), areasOf(mesh)];
  const part = sumOf(areas) / count;
  let [triangle, passed] = [0, 0];
  return Array.from({ length: count }, (_, spot) => {
    const goal = (spot + random()) * part;
    while (triangle + 1 < areas.length && passed + at(areas, triangle) < goal)
      passed += at(areas, triangle++);
    const [out, across] = [Math.sqrt(random()), random()];
    return [1 - out, out * across, out * (1 - across)].map((share, corner) => [
      at(mesh.indices, 3 * triangle + corner),
      share,
    ]);
  });
}

export function samplesAt(rig: Rig, spots: Spot[]): Sample[] {
  return spots.map((spot) => {
    const sample = { point: new Vector3(), weights: new Map() };
    for (const [vertex, share] of spot) {
      sample.point.addScaledVector(vertexOf(rig, vertex), share);
      for (const [joint, weight] of at(rig.weights, vertex)) addWeight(sample.weights, joint, share * weight);
    }
    return sample;
  });
}
