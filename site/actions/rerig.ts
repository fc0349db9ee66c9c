import type { NamedFile } from 'marrow-rig';
import { remapToRig } from '../store/poses.ts';
import { type Choices, fitted, isFitted } from '../store/work.ts';
import { rigWith, withOwnClips } from './open.ts';
import type { RigController } from './rig-controller.ts';

/** Rigs the displayed character again, with these choices changed, or `like` a rigged model. */
export type Rerig = (changes: Choices, like?: NamedFile[]) => void;

const REPLACED = 'The new rig replaces your corrections to joints and weights. Undo brings them back.';
const OUTDATED =
  'Clips from a video or a mesh sequence were fitted to the old rig, and may not suit this one.';

export function createRerig(controller: RigController): Rerig {
  const { editor } = controller;
  return (changes, like) =>
    controller.changeRig('Rig again', async (character, options) => {
      const { rig: old, corrected } = editor.state;
      const choices = { ...editor.state.choices, ...changes };
      const correctives = old.correctives.length > 0;
      const rig = await (like
        ? character.rig({ like, correctives, ...options })
        : rigWith(character, { ...choices, correctives }, options));
      const notes = [corrected && REPLACED, editor.state.motions.some(isFitted) && OUTDATED];
      controller.messages.show(
        'note',
        notes.filter((note) => note !== false),
      );

      // Another naming of the same skeleton keeps its order, after any root that it adds.
      const shift = rig.joints.length - old.joints.length;
      const rename = (name: string) =>
        rig.joints[shift + old.joints.findIndex((joint) => joint.name === name)]?.name ?? name;
      const carried = remapToRig(editor.state.work, rig, 'names' in changes ? rename : undefined);
      const work = {
        ...editor.state.work,
        ...carried,
        ...fitted(rig, like ? {} : choices),
        corrected: Boolean(like),
      };
      // Saved work has its clips as recipes, which are made again for any rig.
      return { work: character.hasSavedWork && !like ? work : await withOwnClips(character, work) };
    });
}
