import { RigError } from '../api/errors.js';
import { notice, warned } from '../api/notices.js';
import { type OutputSettings, resolveMotionOptions } from '../api/settings.js';
import type { Saved } from '../api/types/editing.js';
import type { AnimatedFile } from '../api/types/motion.js';
import type { AnimateOptions } from '../api/types/options.js';
import type { Character } from '../api/types/rigger.js';
import type { Source } from '../worker/messages.js';
import { choosePlyPose } from './ply-pose.js';
import type { RemoteModel } from './remote-model.js';
import type { Task } from './task.js';

export async function savedWork(character: Character, signal?: AbortSignal): Promise<Saved> {
  const saved = await character.saved({ signal });
  if (!saved) throw new RigError('NO_RIG', notice('NO_WEIGHTS'), character.name);
  return saved;
}

/** Adds clips to an opened file for its own rig. Only a preset or a VRM reshapes that. `sources` are its clip files. */
export async function animate(
  character: Character,
  model: RemoteModel,
  task: Task,
  given: AnimateOptions,
  sources: Source[],
  output: OutputSettings,
): Promise<Omit<AnimatedFile, 'seconds'>> {
  const { motions = [], take, video, without, time, signal } = given;
  const settings = resolveMotionOptions(given);
  const saved = await savedWork(character, signal);
  await character.setRig(saved.rig, { signal });
  if (given.boneMap !== undefined) await character.setBoneMap(given.boneMap, { signal });
  const found = await model.call(task, 'retarget', () => [model.rig, sources, settings]);
  if (video !== undefined) {
    const followed = await character.followVideo(video, {
      signal,
      without,
      onProgress: ({ stage, fraction }) => task.reach(stage, fraction),
    });
    found.clips.push(followed.clip);
    found.notices.push(...followed.notices, ...followed.suggestions.map((each) => each.notice));
  }
  if (motions.length > 0)
    found.clips.push(...(await model.call(task, 'builtInMotions', () => [model.rig, motions, settings])));
  const whole = await Promise.all(found.clips.map((made) => character.completeClip(made, { signal })));
  const clips = await model.call(task, 'nameClips', () => [whole]);
  const pose =
    output.format === 'ply' ? choosePlyPose(clips, saved.clips, { take, time }, character) : undefined;
  const files = await model.call(task, 'addClips', () => [model.rig, clips, pose, output]);
  return { ...found, ...files, clips, ...warned(found.notices, files.notices) };
}
