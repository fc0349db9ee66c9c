import type { Clip, Pose, Quaternion, Vector } from 'marrow-rig';
import { LinearInterpolant, QuaternionLinearInterpolant } from 'three';

export const UNTURNED: Quaternion = [0, 0, 0, 1];
export const FRAMES_A_SECOND = 30;

/** Names are the user's, so one may be `constructor`. */
export function entryOf<Value>(record: Readonly<Record<string, Value>> | undefined, name: string) {
  return record && Object.hasOwn(record, name) ? record[name] : undefined;
}

export function durationOf(clip: Clip | undefined): number {
  return clip?.times.at(-1) ?? 0;
}

export function onFrame(time: number): number {
  return Math.round(time * FRAMES_A_SECOND) / FRAMES_A_SECOND;
}

/** Interpolates as a glTF player does. */
export function frameAt({ times, rotations, offsets, shapes = {} }: Clip, time: number): Pose {
  const sample = (values: Float32Array, size: number) => {
    const Interpolant = size === 4 ? QuaternionLinearInterpolant : LinearInterpolant;
    return Array.from(new Interpolant(times, values, size).evaluate(time));
  };
  const each = <Value>(tracks: Record<string, Float32Array>, read: (values: Float32Array) => Value) =>
    Object.fromEntries(Object.entries(tracks).map(([name, values]) => [name, read(values)]));
  return {
    rotations: each(rotations, (values) => sample(values, 4) as Quaternion),
    offset: offsets && (sample(offsets, 3) as Vector),
    shapes: each(shapes, (values) => sample(values, 1)[0] ?? 0),
  };
}
