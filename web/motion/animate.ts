import type { RemoteModel } from '../client/remote-model.js';
import type { Task } from '../client/task.js';
import { RigError } from '../errors.js';
import type { Character } from '../types.js';
import type { AnimatedFile, AnimateOptions, Retargeted } from './types.js';

/** Adds clips to an opened file for its own skeleton and weights, and changes nothing else in it. */
export async function animate(
  character: Character,
  model: RemoteModel,
  task: Task,
  { motions = [], clip, take, video, without, onProgress, ...options }: AnimateOptions,
): Promise<Omit<AnimatedFile, 'seconds'>> {
  const { signal } = task;
  const saved = await character.saved({ signal });
  if (!saved) {
    throw new RigError(
      'NO_RIG',
      'It has no skeleton with weights to animate. Use `rig` on it first, or `skin` if it has a skeleton.',
      character.name,
    );
  }
  await character.setRig(saved.rig, { signal });
  const found: Retargeted =
    clip === undefined
      ? { clips: [], unmapped: [], warnings: [] }
      : await character.retarget(clip, { ...options, take });
  if (video !== undefined) {
    const followed = await character.followVideo(video, {
      signal,
      without,
      onProgress: ({ stage, fraction }) => task.reach(stage, fraction),
    });
    found.clips.push(followed.clip);
    found.warnings.push(...followed.warnings, ...followed.suggestions.map(({ message }) => message));
  }
  for (const name of new Set(motions)) found.clips.push(await character.motion(name, options));
  const clips = await Promise.all(found.clips.map((made) => character.completeClip(made, { signal })));
  const glb = await task.finish(model.call(task, { operation: 'addClips', args: () => [clips] }));
  return { ...found, clips, glb };
}
