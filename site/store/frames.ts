import type { Clip, Quaternion } from 'marrow-rig';

export const IDENTITY: Quaternion = [0, 0, 0, 1];
export const FPS = 30;

/** Names are the user's, so one may be `constructor`. */
export function entryOf<Value>(record: Readonly<Record<string, Value>> | undefined, name: string) {
  return record && Object.hasOwn(record, name) ? record[name] : undefined;
}

export function durationOf(clip: Clip | undefined): number {
  return clip?.times.at(-1) ?? 0;
}

export function onFrame(time: number): number {
  return Math.round(time * FPS) / FPS;
}
