import { at, POSED_FLOATS, type SplatFrame } from './skinning.js';

const KEY_BITS = 17;

/**
 * Returns a counting sort that fills `order` from far to near. A positive float's bits rise with it, and
 * serve as a logarithm, so a distant background leaves the figure most of the keys.
 */
export function createSorter(count: number) {
  const squares = new Float32Array(count);
  const bits = new Int32Array(squares.buffer);
  const starts = new Uint32Array(2 ** KEY_BITS + 1);
  return (posed: Float32Array, [eyeX, eyeY, eyeZ]: SplatFrame['eye'], order: Uint32Array): void => {
    let [nearest, farthest] = [2 ** 31 - 1, 0];
    for (let splat = 0; splat < count; splat++) {
      const x = at(posed, splat * POSED_FLOATS) - eyeX;
      const y = at(posed, splat * POSED_FLOATS + 1) - eyeY;
      const z = at(posed, splat * POSED_FLOATS + 2) - eyeZ;
      squares[splat] = x * x + y * y + z * z || 0;
      nearest = Math.min(nearest, at(bits, splat));
      farthest = Math.max(farthest, at(bits, splat));
    }
    const shift = Math.max(0, 32 - Math.clz32(farthest - nearest) - KEY_BITS);
    starts.fill(0);
    for (let splat = 0; splat < count; splat++) {
      const key = (farthest - at(bits, splat)) >> shift;
      bits[splat] = key;
      starts[key + 1] = at(starts, key + 1) + 1;
    }
    for (let key = 1; key < starts.length; key++) starts[key] = at(starts, key) + at(starts, key - 1);
    for (let splat = 0; splat < count; splat++) {
      const key = at(bits, splat);
      order[at(starts, key)] = splat;
      starts[key] = at(starts, key) + 1;
    }
  };
}
