import { type Editor, motionsOf } from '../store/editor.ts';
import { freeName, isFilesOwn, type Motion, type Trim } from '../store/work.ts';

const titleOf = (motions: Motion[]) => (motions.length === 1 ? motions[0]?.name : `${motions.length} clips`);

/** Changes to any number of clips, each as one step of undo. A built-in one that is changed becomes the user's own. */
export class MotionEditing {
  constructor(private readonly editor: Editor) {}

  include(chosen: Motion[], isIncluded: boolean): void {
    const names = chosen.map(({ name }) => name);
    const others = this.editor.state.included.filter((name) => !names.includes(name));
    this.editor.commit(`${isIncluded ? 'Include' : 'Leave out'} ${titleOf(chosen)}`, {
      included: isIncluded ? [...others, ...names] : others,
    });
  }

  /** The file's own clips come back with every rig, so they are only left out. */
  remove(chosen: Motion[]): void {
    const { motions, included, picked, character } = this.editor.state;
    const stays = (motion: Motion) =>
      !chosen.includes(motion) || (isFilesOwn(motion) && !character.hasSavedWork);
    const changes = {
      motions: motions.filter(stays),
      included: included.filter((name) => !chosen.some((motion) => motion.name === name)),
    };
    this.editor.commit(`Remove ${titleOf(chosen)}`, changes, { picked: picked && [] });
  }

  rename(chosen: Motion[], nameOf: (old: string) => string): void {
    const taken = motionsOf(this.editor.state).filter((motion) => !chosen.includes(motion));
    this.#change('Rename', chosen, (motion) => {
      taken.push({ ...motion, name: freeName(nameOf(motion.name).trim() || motion.name, taken) });
      return taken.at(-1) ?? motion;
    });
  }

  trim(chosen: Motion[], trim: Trim): void {
    this.#change('Trim', chosen, (motion) => ({ ...motion, trim: trim.some(Boolean) ? trim : undefined }));
  }

  #change(verb: string, chosen: Motion[], change: (motion: Motion) => Motion): void {
    const { motions, included, picked, motion } = this.editor.state;
    const changed = new Map(chosen.map((each) => [each.name, change(each)]));
    const follow = (name: string) => changed.get(name)?.name ?? name;
    const all = [...motions, ...chosen.filter((each) => !motions.includes(each))];
    this.editor.commit(
      `${verb} ${titleOf(chosen)}`,
      { motions: all.map((each) => changed.get(each.name) ?? each), included: included.map(follow) },
      { picked: picked?.map(follow), motion: motion && follow(motion) },
    );
  }
}
