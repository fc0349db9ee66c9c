/** Turns dropped videos and meshes into the input of the library's `discover`. */
import type { Character, Clip, NamedFile } from 'marrow-rig';
import type { TaskOptions, Tasks } from '../shell/tasks.ts';
import type { DecodedVideo } from '../store/footage.ts';
import { type Choices, fitted, type Motion, storedMotions } from '../store/work.ts';
import { type Evidence, withoutVideoEnding } from './sort-files.ts';

export async function decodeVideos(files: NamedFile[], { progress }: Tasks, { signal }: TaskOptions) {
  const { decodeVideo } = await import('./decode-video.ts');
  const videos: DecodedVideo[] = [];
  for (const file of files) {
    const onProgress = (done: number) =>
      progress.show('Decoding the video', (videos.length + done) / files.length);
    videos.push(await decodeVideo(file, { signal, onProgress, among: files.length }));
  }
  return videos;
}

/** Discovers a rig and its clips. The clips get names that none of `others` has. */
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
  // It counts as corrected, so that rigging again warns before replacing it.
  return { found: { ...fitted(rig, { up, front }), corrected: true }, motions: fittedMotions(clips, others) };
}

export function fittedMotions(clips: readonly Clip[], others: readonly Motion[]): Motion[] {
  // A video's clip has its file's name.
  const named = clips.map((clip) => ({ ...clip, name: withoutVideoEnding(clip.name) }));
  return storedMotions(named, others).map((motion) => ({ ...motion, fitted: true }));
}
