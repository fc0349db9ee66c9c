import { RigError } from '../api/errors.js';
import { OPTIONS } from '../api/options.js';
import { poseAt } from '../api/pose-at.js';
import type { AnimateOptions } from '../api/types/options.js';
import type { Clip, Pose } from '../api/types/rig.js';
import type { Character } from '../api/types/rigger.js';

/** The command prints a clip's length rounded, and that time must be accepted. */
const ROUNDING_SECONDS = 0.005;

/** The one pose that a PLY holds: from the clip that was asked for, or else from the file's own. */
export function choosePlyPose(
  made: Clip[],
  own: Clip[],
  { take, time = OPTIONS.time.default }: Pick<AnimateOptions, 'take' | 'time'>,
  { name: file }: Pick<Character, 'name'>,
): Pose {
  const namesOf = (clips: Clip[]) => clips.map(({ name }) => `"${name}"`).join(', ');
  const clips = made.length > 0 ? made : own.filter(({ name }) => [take ?? name].flat().includes(name));
  const [clip] = clips;
  if (!clip) {
    const reason =
      own.length > 0
        ? `It has no clip "${take}". Choose one of ${namesOf(own)}.`
        : 'It has no clip to take a pose from. Give a motion or a clip.';
    throw new RigError('NO_CLIP', reason, file);
  }
  if (clips.length > 1) {
    const reason = `A PLY holds one pose, and the clips are ${namesOf(clips)}. Give one motion, or name a take.`;
    throw new RigError('INVALID_ARGUMENT', reason, file);
  }
  const seconds = clip.times.at(-1) ?? 0;
  if (time > seconds + ROUNDING_SECONDS) {
    const reason = `The clip "${clip.name}" ends at ${seconds.toFixed(2)} s. Give an earlier time.`;
    throw new RigError('INVALID_ARGUMENT', reason, file);
  }
  return poseAt(clip, time);
}
