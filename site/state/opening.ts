import type { CallOptions, Character, NamedFile, Rig, Rigger } from 'marrow-rig';
import type { Subject } from '../editor.ts';
import { resumedWork } from './notes.ts';
import { type Choices, freshWork, type Work } from './work.ts';

export function rigWith(character: Character, choices: Choices, options: CallOptions): Promise<Rig> {
  const { keepSkeleton, body, up, front, method, correctives, ...others } = choices;
  const always = { body, up, front, method, correctives, ...options };
  return keepSkeleton ? character.skin(always) : character.rig({ ...others, ...always });
}

/** Opens a model and gives it a rig: that of `work`, or the one that Marrow saved in it, or else a new one. */
export async function openSubject(
  rigger: Rigger,
  files: NamedFile[],
  work: Work | undefined,
  options: CallOptions,
) {
  const character = await rigger.open(files, options);
  try {
    const warnings: string[] = [];
    const known = work ?? (await savedWork(character, warnings, options));
    if (known) await character.setRig(known.rig);
    const subject: Subject = {
      character,
      files,
      work: known ?? freshWork(await rigWith(character, {}, options)),
    };
    return { subject, warnings, isResumed: known !== undefined };
  } catch (error) {
    character.dispose();
    throw error;
  }
}

async function savedWork(character: Character, warnings: string[], options: CallOptions) {
  if (!character.hasSavedWork) return undefined;
  const saved = await character.saved(options).catch((error) => {
    // A skeleton that cannot be read back is no obstacle to fitting a new one.
    options.signal?.throwIfAborted();
    if (error?.code === 'NEWER_VERSION') warnings.push(`${error.message} It was rigged afresh.`);
  });
  return saved?.resumed ? resumedWork(saved, warnings) : undefined;
}
