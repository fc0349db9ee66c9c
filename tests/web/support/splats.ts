/** Makes Gaussian splats of meshes, and the scenery that a scan has. */
import type { MeshInput } from 'marrow-rig';
import { MathUtils, Matrix3, Matrix4, Quaternion, Triangle, Vector3 } from 'three';

export interface Splat {
  centre: Vector3;
  rotation: Quaternion;
  scale: Vector3;
  opacity: number;
  /** Red, green and blue for each harmonic. */
  harmonics: Vector3[];
}

const NORMAL = new Vector3(0, 0, 1);
export const BASE_HARMONIC = 0.28209479;

/** Seeded: the same seed and calls give the same splats. */
export class Scanner {
  constructor(
    seed: number,
    readonly degree = 0,
  ) {
    MathUtils.seededRandom(seed);
  }

  /** Flat splats of mixed size and opacity, which cover the surface about three times. */
  surface({ positions, indices }: Required<Omit<MeshInput, 'uvs'>>, count: number): Splat[] {
    const corner = (at: number) => new Vector3().fromArray(positions, 3 * Number(indices[at]));
    const faces = Array.from(
      { length: indices.length / 3 },
      (_, face) => new Triangle(corner(3 * face), corner(3 * face + 1), corner(3 * face + 2)),
    );
    const each = faces.reduce((sum, face) => sum + face.getArea(), 0) / count;
    const splats: Splat[] = [];
    let owed = 0;
    for (const face of faces) {
      for (owed += face.getArea() / each; owed >= 1; owed--) {
        const [across, along] = [Math.sqrt(this.#between(0, 1)), this.#between(0, 1)];
        const centre = face.a.clone().lerp(face.b.clone().lerp(face.c, along), across);
        splats.push(this.#splat(centre, face.getNormal(new Vector3()), Math.sqrt(each)));
      }
    }
    return splats;
  }

  /** A slightly rough disc at y = 0. */
  floor(radius: number, count: number): Splat[] {
    return Array.from({ length: count }, () => {
      const centre = new Vector3().setFromCylindricalCoords(
        radius * Math.sqrt(this.#between(0, 1)),
        this.#between(0, 2 * Math.PI),
        this.#between(-0.004, 0.004),
      );
      return this.#splat(centre, new Vector3(0, 1, 0), radius * Math.sqrt(Math.PI / count));
    });
  }

  /** Strays, between two distances from a point a metre up. */
  floaters(nearest: number, farthest: number, count: number, size = 0.02): Splat[] {
    return Array.from({ length: count }, () => {
      const direction = this.#vector(1).normalize();
      const centre = new Vector3(0, 1, 0).addScaledVector(direction, this.#between(nearest, farthest));
      return this.#splat(centre, direction, size);
    });
  }

  #between(low: number, high: number): number {
    return MathUtils.lerp(low, high, MathUtils.seededRandom());
  }

  #vector(reach: number): Vector3 {
    return new Vector3(...[0, 1, 2].map(() => this.#between(-reach, reach)));
  }

  #splat(centre: Vector3, normal: Vector3, size: number): Splat {
    const spin = new Quaternion().setFromAxisAngle(NORMAL, this.#between(0, 2 * Math.PI));
    return {
      centre,
      rotation: new Quaternion().setFromUnitVectors(NORMAL, normal).multiply(spin),
      scale: new Vector3(this.#between(0.8, 1.6), this.#between(0.4, 0.9), 0.1).multiplyScalar(size),
      opacity: this.#between(0.3, 0.98),
      harmonics: Array.from({ length: (this.degree + 1) ** 2 }, (_, index) =>
        this.#vector(index ? 0.3 : 1.5),
      ),
    };
  }
}

/** As xx, xy, xz, yy, yz, zz, after an optional transform. */
export function covarianceOf({ centre, rotation, scale }: Splat, transform = new Matrix4()): number[] {
  const axes = new Matrix3().setFromMatrix4(
    new Matrix4().compose(centre, rotation, scale).premultiply(transform),
  );
  const { elements } = axes.clone().multiply(axes.transpose());
  return [0, 1, 2, 4, 5, 8].map((index) => Number(elements[index]));
}

/** A real spherical harmonic with the Condon-Shortley phase, from its definition. */
function harmonicAt(degree: number, order: number, { x, y, z }: Vector3): number {
  const m = Math.abs(order);
  const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));
  let [before, legendre] = [0, ((-Math.hypot(x, y) / 2) ** m * factorial(2 * m)) / factorial(m)];
  for (let l = m + 1; l <= degree; l++)
    [before, legendre] = [legendre, ((2 * l - 1) * z * legendre - (l + m - 1) * before) / (l - m)];
  const norm = Math.sqrt(((2 * degree + 1) * factorial(degree - m)) / (4 * Math.PI * factorial(degree + m)));
  const around = order === 0 ? 1 : Math.SQRT2 * (order < 0 ? Math.sin : Math.cos)(m * Math.atan2(y, x));
  return norm * legendre * around;
}

/** Seen along a unit direction. */
export function colourOf({ harmonics }: Splat, direction: Vector3): Vector3 {
  return harmonics.reduce(
    (sum, harmonic, index) => {
      const degree = Math.floor(Math.sqrt(index));
      return sum.addScaledVector(harmonic, harmonicAt(degree, index - degree * (degree + 1), direction));
    },
    new Vector3(0.5, 0.5, 0.5),
  );
}

/** The largest difference between two lists of numbers. */
export function worstGap(a: ArrayLike<number>, b: ArrayLike<number>): number {
  if (a.length !== b.length) return Number.POSITIVE_INFINITY;
  return Array.from(a).reduce((worst, value, at) => Math.max(worst, Math.abs(value - Number(b[at]))), 0);
}
