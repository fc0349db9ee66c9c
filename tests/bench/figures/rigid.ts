/** The best rigid move of one set of points onto another. */
import { Matrix4, Quaternion, Vector3 } from 'three';
import { at } from '../rig.ts';
import { sumOf } from './sampling.ts';

export function centreOf(points: Vector3[], masses = points.map(() => 1)): Vector3 {
  const sum = new Vector3();
  for (const [index, point] of points.entries()) sum.addScaledVector(point, at(masses, index));
  return sum.divideScalar(sumOf(masses) || 1);
}

/** Horn 1987. Where the points leave the turn open, it tends to `prior`, as strongly as that is long. */
export function bestTurn(
  from: Vector3[],
  to: Vector3[],
  masses = from.map(() => 1),
  prior = [0, 0, 0, 1e-12],
): Quaternion {
  const [start, end] = [centreOf(from, masses), centreOf(to, masses)];
  const [x, y, z] = [new Vector3(), new Vector3(), new Vector3()];
  for (const [index, mass] of masses.entries()) {
    if (mass === 0) continue;
    const source = at(from, index).clone().sub(start).multiplyScalar(mass);
    const target = at(to, index).clone().sub(end);
    x.addScaledVector(target, source.x);
    y.addScaledVector(target, source.y);
    z.addScaledVector(target, source.z);
  }
  // biome-ignore format: a matrix
  const gain = [
    x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y,
    x.y + y.x, y.y - x.x - z.z, y.z + z.y, z.x - x.z,
    z.x + x.z, y.z + z.y, z.z - x.x - y.y, x.y - y.x,
    y.z - z.y, z.x - x.z, x.y - y.x, x.x + y.y + z.z,
  ].map((value, cell) => value + at(prior, cell >> 2) * at(prior, cell % 4));

  // Once no eigenvalue is negative, squaring leaves only the greatest one's vector.
  const shift = Math.hypot(...gain);
  const power = new Matrix4().fromArray(gain.map((value, cell) => (cell % 5 === 0 ? value + shift : value)));
  for (let round = 0; round < 30; round++)
    power.multiplyScalar(1 / Math.hypot(...power.elements)).multiply(power);
  const diagonal = power.elements.filter((_, cell) => cell % 5 === 0);
  return new Quaternion().fromArray(power.elements, 4 * diagonal.indexOf(Math.max(...diagonal))).normalize();
}

export function movedOnto(from: Vector3[], to: Vector3[]): Vector3[] {
  const [turn, start, end] = [bestTurn(from, to), centreOf(from), centreOf(to)];
  return from.map((point) => point.clone().sub(start).applyQuaternion(turn).add(end));
}
