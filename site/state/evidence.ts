/** Motion as evidence, between the user's files and the library's verbs. */
import type { Character, NamedFile } from 'marrow-rig';
import type { Evidence } from '../intake/sorting.ts';
import type { DecodedVideo } from '../intake/video.ts';
import type { TaskOptions, Tasks } from '../tasks.ts';
import { type Choices, fitted, fittedMotions, type Motion } from './work.ts';

export async function decodeVideos(files: NamedFile[], { progress }: Tasks, { signal }: TaskOptions) {
  const { decodeVideo } = await import('../intake/video.ts');
  const videos: DecodedVideo[] = [];
  for (const file of files) {
    const onProgress = (done: number) =>
      progress.show('Decoding the video', (videos.length + done) / files.length);
    videos.push(await decodeVideo(file, { signal, onProgress, among: files.length }));
  }
  return videos;
}

/** Gives the character the rig that the evidence needs. Its clips take names that `others` have not. */
export async function discover(
  character: Character,
  { poses, videos }: Evidence,
  { choices, others, tasks }: { choices: Choices; others: Motion[]; tasks: Tasks },
  options: TaskOptions,
) {
  const { up, front } = choices;
  if (poses?.length === 0)
    throw new Error('None of those files is a mesh. Give one GLB, OBJ, PLY or STL a pose.');
  const evidence = videos ? { videos: await decodeVideos(videos, tasks, options) } : { frames: poses };
  const { rig, clips } = await character.discover({ ...evidence, up, front, ...options });
  // Like a corrected rig, it is more than rigging again would give.
  return { found: { ...fitted(rig, { up, front }), corrected: true }, motions: fittedMotions(clips, others) };
}
