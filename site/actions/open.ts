import type { CallOptions, Character, NamedFile, Rig, Rigger } from 'marrow-rig';
import { resumedWork } from '../persistence/notes.ts';
import { withShelf } from '../persistence/shelf.ts';
import type { TaskOptions, Tasks } from '../shell/tasks.ts';
import type { OpenedModel } from '../store/editor.ts';
import { type Choices, freshWork, isFilesOwn, type Motion, storedMotions, type Work } from '../store/work.ts';
import { discover } from './discover.ts';
import type { Evidence } from './sort-files.ts';

export function rigWith(character: Character, choices: Choices, options: CallOptions): Promise<Rig> {
  const { keepSkeleton, body, up, front, method, correctives, ...others } = choices;
  const always = { body, up, front, method, correctives, ...options };
  return keepSkeleton ? character.skin(always) : character.rig({ ...others, ...always });
}

/** With the file's own clips, as they play on the character's current rig. */
export async function withOwnClips(character: Character, work: Work): Promise<Work> {
  const others = work.motions.filter((motion) => !isFilesOwn(motion));
  const own = storedMotions(await character.ownClips(), others).map((motion, index) => {
    const { name = motion.name, trim } = work.motions.filter(isFilesOwn)[index] ?? {};
    return { ...motion, name, trim };
  });
  const isNew = ({ name }: { name: string }) => !work.motions.some((motion) => motion.name === name);
  const included = [...work.included, ...own.filter(isNew).map(({ name }) => name)];
  return { ...work, motions: [...others, ...own], included };
}

/** A model's files, and the work to restore on it or the evidence to discover its rig from. */
export interface OpenRequest {
  model: NamedFile[];
  work?: Work;
  evidence?: Evidence;
  /** Of a file with several. */
  character?: number;
  entry?: OpenedModel['entry'];
}

/** Opens a model and gives it a rig: as the opening says, or the one that the file has, or else a new one. */
export async function openWithRig(
  rigger: Rigger,
  { model, work, evidence, entry, character: characterNumber = work?.characterNumber }: OpenRequest,
  tasks: Tasks,
  { shelved, onOpened }: { shelved: Promise<Motion[]>; onOpened(character: Character): void },
  options: TaskOptions,
) {
  const character = await rigger.open(model, { ...options, character: characterNumber });
  try {
    onOpened(character);
    const warnings: string[] = [];
    const known = evidence ? undefined : (work ?? (await savedWork(character, warnings, options)));
    if (known) await character.setRig(known.rig);
    const found =
      evidence &&
      (await discoveredWork(character, evidence, tasks, options).catch((error) => {
        // Files that only looked like evidence, such as levels of detail, still hold a model to rig.
        if (error?.code !== 'NO_MATCH') throw error;
        warnings.push(error.message, `So ${character.name} was rigged from its shape alone.`);
        return undefined;
      }));
    const made =
      known ?? found ?? (await withOwnClips(character, freshWork(await rigWith(character, {}, options))));
    const opened: OpenedModel = {
      character,
      files: model,
      work: withShelf({ ...made, characterNumber }, await shelved),
      isResumed: work !== undefined || made.rig.basis.origin === 'saved-work',
      entry: entry ?? { id: `${Date.now()} ${Math.random()}` },
    };
    return { opened, warnings };
  } catch (error) {
    character.dispose();
    throw error;
  }
}

async function discoveredWork(
  character: Character,
  evidence: Evidence,
  tasks: Tasks,
  options: TaskOptions,
): Promise<Work> {
  const { found, motions } = await discover(character, evidence, { choices: {}, others: [], tasks }, options);
  return { ...freshWork(found.rig), ...found, motions, included: motions.map(({ name }) => name) };
}

async function savedWork(character: Character, warnings: string[], options: CallOptions) {
  if (!character.hasSkeleton) return undefined;
  const saved = await character.saved(options).catch((error) => {
    // A skeleton that cannot be read back is no obstacle to fitting a new one.
    options.signal?.throwIfAborted();
    if (error?.code === 'NEWER_VERSION') warnings.push(`${error.message} It was rigged afresh.`);
  });
  if (!saved) return undefined;
  const work = resumedWork(saved, warnings);
  return saved.resumed ? work : { ...work, choices: { keepSkeleton: true } };
}
