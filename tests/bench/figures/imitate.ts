/** Poses a rig as near to a shape as it gets, by turning its joints and shifting the whole. */
import { type Quaternion, Vector3 } from 'three';
import { at, type Joint, type Pose, skinned } from '../rig.ts';
import { handedDown, poseOf } from './poses.ts';
import { bestTurn, centreOf } from './rigid.ts';
import { type Sample, sumOf } from './sampling.ts';

const STEPS = 12;

/** By joint: a small turn of it moves the point by the cross product with this. */
type Levers = Map<number, Vector3>;

function addLever(levers: Levers, joint: number, lever: Vector3, share: number): void {
  levers.set(joint, (levers.get(joint) ?? new Vector3()).addScaledVector(lever, share));
}

function leversOf(joints: Joint[], pose: Pose, pivots: Vector3[], { point, weights }: Sample): Levers {
  const levers: Levers = new Map();
  for (const [holder, weight] of weights) {
    const held = point.clone().applyMatrix4(at(pose, holder));
    for (let joint = holder; joint >= 0; joint = at(joints, joint).parent)
      addLever(levers, joint, held.clone().sub(at(pivots, joint)), weight);
  }
  return levers;
}

/** Adds one point's part to the lower triangle of the normal equations. */
function addProducts(rows: Float64Array[], levers: Levers, scale: number): void {
  const listed = [...levers].map(([joint, lever]) => ({ start: 3 * joint, lever, xyz: lever.toArray() }));
  for (const a of listed) {
    for (const b of listed) {
      if (b.start > a.start) continue;
      const along = a.lever.dot(b.lever);
      for (let down = 0; down < 3; down++) {
        const row = at(rows, a.start + down);
        for (let across = 0; across < 3; across++) {
          const product = (down === across ? along : 0) - at(b.xyz, down) * at(a.xyz, across);
          row[b.start + across] = at(row, b.start + across) + scale * product;
        }
      }
    }
  }
}

/** By Cholesky's method, in place. The last row is the right-hand side, and becomes the answer. */
function solve(rows: Float64Array[], damping: number): Float64Array {
  const count = rows.length - 1;
  for (const [index, row] of rows.entries()) {
    for (let column = 0; column <= Math.min(index, count - 1); column++) {
      const above = at(rows, column);
      let rest = row[column] as number;
      for (let each = 0; each < column; each++) rest -= (row[each] as number) * (above[each] as number);
      row[column] = column === index ? Math.sqrt(rest + damping) : rest / at(above, column);
    }
  }
  const answer = at(rows, count);
  for (let index = count - 1; index >= 0; index--) {
    const row = at(rows, index);
    answer[index] = at(answer, index) / at(row, index);
    for (let each = 0; each < index; each++)
      answer[each] = at(answer, each) - at(row, each) * at(answer, index);
  }
  return answer;
}

/** One damped Gauss-Newton step: a bend for each joint. */
function bendsToward(joints: Joint[], samples: Sample[], pose: Pose, misses: Vector3[], damping: number) {
  const pivots = joints.map(({ position }, joint) => position.clone().applyMatrix4(at(pose, joint)));
  const rows = Array.from({ length: 3 * joints.length }, () => new Float64Array(3 * joints.length));
  const torques = joints.map(() => new Vector3());
  const average: Levers = new Map();
  for (const [index, sample] of samples.entries()) {
    const levers = leversOf(joints, pose, pivots, sample);
    addProducts(rows, levers, 1);
    for (const [joint, lever] of levers) {
      addLever(average, joint, lever, 1 / samples.length);
      at(torques, joint).add(lever.cross(at(misses, index)));
    }
  }
  // The shift is free, so what moves all points alike counts for nothing.
  addProducts(rows, average, -samples.length);
  const answer = solve([...rows, Float64Array.from(torques.flatMap((torque) => torque.toArray()))], damping);
  return joints.map((_, joint) => new Vector3().fromArray(answer, 3 * joint));
}

/** Each joint's best turn for the points that it holds. One that holds few turns as its parent does. */
function firstGuess(joints: Joint[], samples: Sample[], shape: Vector3[], size: number): Quaternion[] {
  const points = samples.map(({ point }) => point);
  const whole = bestTurn(points, shape);
  const turns: Quaternion[] = [];
  for (const [joint, { parent }] of joints.entries()) {
    const masses = samples.map(({ weights }) => (weights.get(joint) ?? 0) ** 2);
    const prior = (turns[parent] ?? whole).toArray().map((part) => 0.06 * size * part);
    turns.push(bestTurn(points, shape, masses, prior));
  }
  return turns;
}

/** How far each sample stays from its place in `shape`, after Levenberg-Marquardt steps. */
export function imitate(joints: Joint[], samples: Sample[], shape: Vector3[], size: number): number[] {
  function attempt(turns: Quaternion[]) {
    const pose = poseOf(joints, turns);
    const misses = samples.map(({ point, weights }, index) =>
      skinned(point, weights, pose).negate().add(at(shape, index)),
    );
    const shift = centreOf(misses);
    return { turns, pose, misses, cost: sumOf(misses.map((miss) => miss.sub(shift).lengthSq())) };
  }

  let best = attempt(firstGuess(joints, samples, shape, size));
  let damping = 0.01 * size ** 2;
  for (let step = 0; step < STEPS; step++) {
    const changes = handedDown(joints, bendsToward(joints, samples, best.pose, best.misses, damping));
    const next = attempt(changes.map((change, joint) => change.multiply(at(best.turns, joint))));
    damping *= next.cost < best.cost ? 1 / 3 : 10;
    if (next.cost < best.cost) best = next;
  }
  return best.misses.map((miss) => miss.length());
}
