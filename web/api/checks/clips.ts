/** Checks a caller's clips and keys, and copies them. */

import { invalidArgument } from '../errors.js';
import type { PoseKey } from '../types/motion.js';
import type { Clip } from '../types/rig.js';
import { copyFlag, copyList, copyName, copyPose } from './editing.js';
import { isRecord } from './joints.js';

function copyFloats(values: ArrayLike<number>, length: number, what: string): Float32Array {
  const copy = values?.length === length ? Float32Array.from(values) : undefined;
  if (copy?.every(Number.isFinite)) return copy;
  throw invalidArgument(`${what} must be ${length} finite numbers.`);
}

function copyTimes(times: ArrayLike<number>, what: string): Float32Array {
  if (!(times?.length > 0)) throw invalidArgument(`${what} must have at least one key.`);
  const copy = copyFloats(times, times.length, what);
  if (copy.every((time, key) => time >= 0 && time > (copy[key - 1] ?? -1))) return copy;
  throw invalidArgument(`${what} must be seconds from 0 on, each later than the last.`);
}

function copyTracks(tracks: Clip['rotations'], length: number | undefined, what: string): Clip['rotations'] {
  if (!isRecord(tracks)) throw invalidArgument(`${what} must be an object of tracks by name.`);
  return Object.fromEntries(
    Object.entries(tracks).map(([name, track]) => [
      name,
      copyFloats(track, length ?? track?.length, `${what}.${name}`),
    ]),
  );
}

export function copyClip(clip: Clip, what = 'clip'): Clip {
  const { name, offsets, shapes, shifts, scales, origin, loops, speed, contacts, ...given }: Clip =
    Object(clip);
  const times = copyTimes(given.times, `${what}.times`);
  const rotations = copyTracks(given.rotations, 4 * times.length, `${what}.rotations`);
  for (const [joint, track] of Object.entries(rotations)) {
    const isNoTurn = (_: number, key: number) => {
      const length = Math.hypot(...track.subarray(4 * key, 4 * key + 4));
      return length < 1e-6 || length > 1e6;
    };
    if (times.some(isNoTurn)) throw invalidArgument(`${what}.rotations.${joint} must hold unit quaternions.`);
  }
  return {
    name: copyName(name, `${what}.name`),
    times,
    rotations,
    ...(offsets !== undefined && { offsets: copyFloats(offsets, 3 * times.length, `${what}.offsets`) }),
    ...(shapes !== undefined && { shapes: copyTracks(shapes, times.length, `${what}.shapes`) }),
    ...(shifts !== undefined && { shifts: copyTracks(shifts, 3 * times.length, `${what}.shifts`) }),
    ...(scales !== undefined && { scales: copyTracks(scales, 3 * times.length, `${what}.scales`) }),
    ...((origin === 'built-in' || origin === 'fitted') && { origin }),
    ...(Number.isFinite(speed) && { speed }),
    ...(contacts !== undefined && { contacts: copyTracks(contacts, undefined, `${what}.contacts`) }),
    loops: copyFlag(loops, `${what}.loops`) ?? false,
  };
}

export const copyClips = (clips: readonly Clip[]) => copyList(clips, 'clips', copyClip);

/** In order of time. */
export function copyKeys(keys: readonly PoseKey[]): PoseKey[] {
  if (!Array.isArray(keys)) throw invalidArgument('keys must be a list of { time, pose }.');
  const copies = Array.from(keys, (key, index) => ({
    time: key?.time,
    pose: copyPose(key?.pose, `keys[${index}].pose`),
  })).sort((a, b) => a.time - b.time);
  copyTimes(
    copies.map(({ time }) => (typeof time === 'number' ? time : Number.NaN)),
    "The keys' times",
  );
  return copies;
}
