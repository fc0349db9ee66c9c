/** Skinning splats on the CPU: what shaders/skin-splats.wgsl does, for a browser without WebGPU. */

/** A centre, and a covariance as xx, xy, xz, yy, yz, zz. */
export const REST_FLOATS = 9;
/** The same, and then the line of sight turned back to the bind pose, where the harmonics are. */
export const POSED_FLOATS = 12;

export interface SplatSkin {
  count: number;
  /** `REST_FLOATS` a splat, in the bind pose. */
  rest: Float32Array<ArrayBuffer>;
  /** A multiple of four. */
  influences: number;
  joints: Uint16Array<ArrayBuffer>;
  weights: Float32Array<ArrayBuffer>;
}

export interface SplatFrame {
  /** From bind space to posed space: 16 numbers a joint, by columns. */
  matrices: Float32Array<ArrayBuffer>;
  /** In posed space. */
  eye: readonly [number, number, number];
}

/** For an index that is known to be in range. */
export const at = (numbers: ArrayLike<number>, index: number) => numbers[index] as number;

/** Writes `POSED_FLOATS` a splat. It runs for every frame, so it is spelt out and allocates nothing. */
export function skinSplats(skin: SplatSkin, { matrices, eye }: SplatFrame, posed: Float32Array): void {
  const { count, rest, influences, joints, weights } = skin;
  const [eyeX, eyeY, eyeZ] = eye;
  for (let splat = 0; splat < count; splat++) {
    // The blend, by rows: a b c | x, d e f | y, g h i | z.
    // biome-ignore format: one row a line
    let a = 0, b = 0, c = 0, x = 0,
      d = 0, e = 0, f = 0, y = 0,
      g = 0, h = 0, i = 0, z = 0;
    for (let slot = splat * influences; slot < (splat + 1) * influences; slot++) {
      const weight = at(weights, slot);
      if (weight === 0) continue;
      const first = 16 * at(joints, slot);
      a += weight * at(matrices, first);
      d += weight * at(matrices, first + 1);
      g += weight * at(matrices, first + 2);
      b += weight * at(matrices, first + 4);
      e += weight * at(matrices, first + 5);
      h += weight * at(matrices, first + 6);
      c += weight * at(matrices, first + 8);
      f += weight * at(matrices, first + 9);
      i += weight * at(matrices, first + 10);
      x += weight * at(matrices, first + 12);
      y += weight * at(matrices, first + 13);
      z += weight * at(matrices, first + 14);
    }
    const from = splat * REST_FLOATS;
    const to = splat * POSED_FLOATS;
    x += a * at(rest, from) + b * at(rest, from + 1) + c * at(rest, from + 2);
    y += d * at(rest, from) + e * at(rest, from + 1) + f * at(rest, from + 2);
    z += g * at(rest, from) + h * at(rest, from + 1) + i * at(rest, from + 2);
    posed[to] = x;
    posed[to + 1] = y;
    posed[to + 2] = z;

    const xx = at(rest, from + 3);
    const xy = at(rest, from + 4);
    const xz = at(rest, from + 5);
    const yy = at(rest, from + 6);
    const yz = at(rest, from + 7);
    const zz = at(rest, from + 8);
    // Each row of the blend times the covariance, and then times the rows from its own down.
    let u = a * xx + b * xy + c * xz;
    let v = a * xy + b * yy + c * yz;
    let w = a * xz + b * yz + c * zz;
    posed[to + 3] = u * a + v * b + w * c;
    posed[to + 4] = u * d + v * e + w * f;
    posed[to + 5] = u * g + v * h + w * i;
    u = d * xx + e * xy + f * xz;
    v = d * xy + e * yy + f * yz;
    w = d * xz + e * yz + f * zz;
    posed[to + 6] = u * d + v * e + w * f;
    posed[to + 7] = u * g + v * h + w * i;
    posed[to + 8] = g * (g * xx + 2 * (h * xy + i * xz)) + h * (h * yy + 2 * i * yz) + i * i * zz;

    x -= eyeX;
    y -= eyeY;
    z -= eyeZ;
    posed[to + 9] = a * x + d * y + g * z;
    posed[to + 10] = b * x + e * y + h * z;
    posed[to + 11] = c * x + f * y + i * z;
  }
}
