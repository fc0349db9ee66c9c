import type { CallOptions, Character, NamedFile, Revision, Rig } from 'marrow-rig';
import { type Choices, fitted, isFilesRig, type Work } from '../store/work.ts';
import { carryToRig } from './carry.ts';
import { rigWith, withOwnClips } from './open.ts';
import type { RigChange, RigController } from './rig-controller.ts';

/** Rigs the displayed character again, with these choices changed, or `like` a rigged model. */
export type Rerig = (changes: Choices, like?: NamedFile[]) => void;

/** How much of the rig each option leaves as it is, least first. Any other makes it another body. */
const KEEPS: [Revision['keep'], (keyof Choices)[]][] = [
  ['body', ['fingers']],
  ['joints', ['separate', 'scenery', 'sockets', 'influences']],
  ['weights', ['names', 'rest', 'twist', 'upright', 'height']],
];

const REPLACED = 'The new rig replaces your corrections to joints and weights. Undo brings them back.';
const REWEIGHTED = 'New weights replace those that came with the rig. Undo brings them back.';

function keepFor(changes: Choices): Revision['keep'] {
  const changed = Object.keys(changes) as (keyof Choices)[];
  const isSameBody = changed.every((name) => KEEPS.some(([, names]) => names.includes(name)));
  const [keep] = KEEPS.find(([, names]) => names.some((name) => changed.includes(name))) ?? [];
  return (isSameBody && keep) || 'parts';
}

export function reviseWith(character: Character, work: Work, revision: Revision, options: CallOptions) {
  const { keepSkeleton, ...choices } = work.choices;
  return character.revise(revision, { ...choices, correctives: work.rig.correctives.length > 0, ...options });
}

/** The work on the character's new rig. It says what that has replaced, unless it `keepsJoints`. */
export async function adopt(
  { editor, messages }: RigController,
  rig: Rig,
  choices: Choices,
  keepsJoints: boolean,
  options: CallOptions,
): Promise<RigChange> {
  const { character, work: old } = editor.state;
  const notes = [
    old.corrected && !keepsJoints && REPLACED,
    old.rig.basis.givenWeights && !rig.basis.givenWeights && REWEIGHTED,
  ];
  messages.show(
    'note',
    notes.filter((note) => typeof note === 'string'),
  );
  const carried = await carryToRig(character, old, rig, options);
  const work = { ...old, ...carried, ...fitted(rig, choices), corrected: keepsJoints && old.corrected };
  // Saved work has its clips as recipes, which are made again for any rig.
  return { work: character.hasSavedWork && !rig.basis.clips ? work : await withOwnClips(character, work) };
}

export function createRerig(controller: RigController): Rerig {
  return (changes, like) =>
    controller.changeRig('Rig again', async (character, options) => {
      const { work } = controller.editor.state;
      const correctives = work.rig.correctives.length > 0;
      if (like) {
        const rig = await character.rig({ like, correctives, ...options });
        return { work: { ...(await adopt(controller, rig, {}, false, options)).work, corrected: true } };
      }
      const choices = { ...work.choices, ...changes };
      const startsOver = Object.keys(changes).length === 0 || choices.keepSkeleton || isFilesRig(work.rig);
      const keep = startsOver ? undefined : keepFor(changes);
      const rig = await (keep
        ? reviseWith(character, { ...work, choices }, { keep }, options)
        : rigWith(character, { ...choices, correctives }, options));
      return adopt(controller, rig, choices, keep !== undefined && keep !== 'parts', options);
    });
}
