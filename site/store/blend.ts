import type { Frame, Vector } from 'marrow-rig';
import { Quaternion } from 'three';
import { entryOf, IDENTITY } from './frames.ts';

/** From one frame towards another, by `share`. */
export function blendFrames(from: Frame, to: Frame, share: number): Frame {
  if (share <= 0 || share >= 1) return share <= 0 ? from : to;
  const along = (one = 0, other = 0) => one + share * (other - one);
  const vector = (one?: Vector, other?: Vector) =>
    [0, 1, 2].map((axis) => along(one?.[axis], other?.[axis])) as Vector;
  function each<Value>(
    one: Record<string, Value> = {},
    other: Record<string, Value> = {},
    mix: (one?: Value, other?: Value) => Value,
  ) {
    const names = Object.keys({ ...one, ...other });
    return Object.fromEntries(names.map((name) => [name, mix(entryOf(one, name), entryOf(other, name))]));
  }
  return {
    rotations: each(from.rotations, to.rotations, (one = IDENTITY, other = IDENTITY) =>
      new Quaternion(...one).slerp(new Quaternion(...other), share).toArray(),
    ),
    offset: vector(from.offset, to.offset),
    shapes: each(from.shapes, to.shapes, along),
    shifts: each(from.shifts, to.shifts, vector),
  };
}
