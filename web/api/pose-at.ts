import type { Clip, Pose, Quaternion, Vector } from './types/rig.js';

/** A pose, and how far its clip slides joints: see `Clip.shifts`. */
export interface Frame extends Pose {
  shifts?: Record<string, Vector>;
}

/** Along the shorter arc, at an even speed. */
function sharesOfArc(from: number[], to: number[], share: number): [number, number] {
  const cosine = from.reduce((sum, value, at) => sum + value * (to[at] ?? 0), 0);
  const angle = Math.acos(Math.min(Math.abs(cosine), 1));
  const shareOf = (part: number) => (angle < 1e-4 ? part : Math.sin(part * angle) / Math.sin(angle));
  return [shareOf(1 - share), (cosine < 0 ? -1 : 1) * shareOf(share)];
}

/** A clip's pose at a time in seconds, blended as a glTF player does. Beyond its ends it holds still. */
export function poseAt({ times, rotations, offsets, shapes = {}, shifts }: Clip, time: number): Frame {
  const after = times.findIndex((key) => key > time);
  const next = after < 0 ? times.length - 1 : after;
  const last = after < 0 ? next : Math.max(next - 1, 0);
  const [start = 0, end = 0] = [times[last], times[next]];
  const share = end > start ? (time - start) / (end - start) : 0;

  function sample(values: Float32Array, size: number): number[] {
    const keyAt = (key: number) => Array.from(values.subarray(key * size, (key + 1) * size));
    const [from, to] = [keyAt(last), keyAt(next)];
    const [ofFrom, ofTo] = size === 4 ? sharesOfArc(from, to, share) : [1 - share, share];
    return from.map((value, at) => ofFrom * value + ofTo * (to[at] ?? 0));
  }
  const each = <Value>(tracks: Record<string, Float32Array>, read: (values: Float32Array) => Value) =>
    Object.fromEntries(Object.entries(tracks).map(([name, values]) => [name, read(values)]));
  return {
    rotations: each(rotations, (values) => sample(values, 4) as Quaternion),
    offset: offsets && (sample(offsets, 3) as Vector),
    shapes: each(shapes, (values) => sample(values, 1)[0] ?? 0),
    ...(shifts && { shifts: each(shifts, (values) => sample(values, 3) as Vector) }),
  };
}
