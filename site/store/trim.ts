import type { Clip } from 'marrow-rig';
import { durationOf } from './frames.ts';
import type { Trim } from './work.ts';

/** Cuts at the nearest keys, and keeps at least one. What is left of a loop no longer loops. */
export function trimmed(clip: Clip, [start, end]: Trim = [0, 0]): Clip {
  const { times } = clip;
  const nearest = (time: number) =>
    times.reduce(
      (best, each, key) => (Math.abs(each - time) < Math.abs(Number(times[best]) - time) ? key : best),
      0,
    );
  const first = nearest(start);
  const last = Math.max(first, nearest(durationOf(clip) - end));
  if (first === 0 && last === times.length - 1) return clip;
  const [from, to] = [Number(times[first]), Number(times[last])];
  const cut = (track: Float32Array) =>
    track.slice((first * track.length) / times.length, ((last + 1) * track.length) / times.length);
  const each = (tracks: Record<string, Float32Array> | undefined, change: typeof cut) =>
    tracks && Object.fromEntries(Object.entries(tracks).map(([name, track]) => [name, change(track)]));
  // Each pair of times that overlaps what is left.
  const within = (changes: Float32Array) =>
    changes
      .filter((_, at) => Number(changes[at | 1]) > from && Number(changes[at & ~1]) < to)
      .map((time) => Math.min(Math.max(time, from), to) - from);
  return {
    ...clip,
    times: cut(times).map((time) => time - from),
    rotations: each(clip.rotations, cut) ?? {},
    offsets: clip.offsets && cut(clip.offsets),
    shapes: each(clip.shapes, cut),
    shifts: each(clip.shifts, cut),
    scales: each(clip.scales, cut),
    contacts: each(clip.contacts, within),
    origin: undefined,
    loops: false,
  };
}
