import type { Vector } from 'marrow-rig';
import { Box3, MathUtils, Triangle, Vector3 } from 'three';

export interface Shape {
  bounds: Box3;
  /** Negative inside. Close to the true distance near the surface, which is all that meshing needs. */
  distance(point: Vector3): number;
}

export type Knot = [x: number, y: number, z: number, radius: number];

/** Builds one half with `side` 1, the character's left, and the other with -1. */
export function mirrored<T>(half: (side: number) => T[]): T[] {
  return [...half(1), ...half(-1)];
}

export function egg(centre: Vector, radii: Vector): Shape {
  const [middle, size] = [new Vector3(...centre), new Vector3(...radii)];
  const scaled = new Vector3();
  return {
    bounds: new Box3(middle.clone().sub(size), middle.clone().add(size)),
    distance(point) {
      // One Newton step on the ellipsoid's equation: its excess over its gradient.
      const reach = scaled.subVectors(point, middle).divide(size).length();
      return reach === 0 ? -size.x : (reach * (reach - 1)) / scaled.divide(size).length();
    },
  };
}

/** A tube through `knots` whose radius changes evenly between them. */
export function limb(...knots: Knot[]): Shape {
  const bounds = new Box3();
  const balls = knots.map(([x, y, z, radius]) => ({ centre: new Vector3(x, y, z), radius }));
  for (const { centre, radius } of balls)
    bounds.union(new Box3(centre.clone(), centre.clone()).expandByScalar(radius));
  const links = balls.flatMap((from, index) => {
    const to = balls[index + 1];
    return to ? [{ from, to, span: to.centre.clone().sub(from.centre) }] : [];
  });
  const offset = new Vector3();
  return {
    bounds,
    distance(point) {
      let nearest = Number.POSITIVE_INFINITY;
      for (const { from, to, span } of links) {
        const projected = offset.subVectors(point, from.centre).dot(span) / span.lengthSq();
        const aside = Math.sqrt(Math.max(offset.lengthSq() / span.lengthSq() - projected ** 2, 0));
        // On a cone the nearest ball lies towards the thick end; ignoring that leaves a rib at each knot.
        const along = MathUtils.clamp(projected + (aside * (to.radius - from.radius)) / span.length(), 0, 1);
        const radius = MathUtils.lerp(from.radius, to.radius, along);
        nearest = Math.min(nearest, offset.addScaledVector(span, -along).length() - radius);
      }
      return nearest;
    },
  };
}

/** A limb with its corners cut twice (Chaikin 1974), for necks and tails. */
export function curve(...knots: Knot[]): Shape {
  const mix = (a: Knot, b: Knot) => a.map((value, i) => 0.75 * value + 0.25 * (b[i] ?? 0)) as Knot;
  const cut = (path: Knot[]) =>
    path.flatMap((knot, i) => [mix(knot, path[i - 1] ?? knot), mix(knot, path[i + 1] ?? knot)]);
  return limb(...cut(cut(knots)));
}

/** A triangle with rounded edges, for ears, fins and wings. */
export function sheet(a: Vector, b: Vector, c: Vector, radius: number): Shape {
  const triangle = new Triangle(new Vector3(...a), new Vector3(...b), new Vector3(...c));
  const closest = new Vector3();
  return {
    bounds: new Box3().setFromPoints([triangle.a, triangle.b, triangle.c]).expandByScalar(radius),
    distance: (point) => triangle.closestPointToPoint(point, closest).distanceTo(point) - radius,
  };
}
