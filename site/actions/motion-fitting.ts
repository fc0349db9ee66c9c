import type { Character, JointEdit, NamedFile, Rig } from 'marrow-rig';
import type { TaskOptions } from '../shell/tasks.ts';
import { type EditorState, motionsOf, timelineMotion } from '../store/editor.ts';
import type { DecodedVideo, Footage } from '../store/footage.ts';
import { remapToRig } from '../store/poses.ts';
import { isFitted, type Motion } from '../store/work.ts';
import { decodeVideos, discover, fittedMotions } from './discover.ts';
import type { Player } from './player.ts';
import type { RigController } from './rig-controller.ts';
import { sentencesOf } from './sentences.ts';
import type { Evidence } from './sort-files.ts';

/** A clip's array of times is shared by its copies after edits of the skeleton, so it identifies the clip. */
const isOf = (footage: Footage, motion: Motion | undefined) =>
  motion?.kind === 'stored' && motion.clip.times === footage.clip.times;

/** The video behind the clip on the timeline. */
export function displayedFootage(state: EditorState): Footage | undefined {
  return state.mode === 'animate' ? state.fits.find((fit) => isOf(fit, timelineMotion(state))) : undefined;
}

/** Clips from videos, and rigs from motion. Each result is one step of undo. */
export class MotionFitting {
  constructor(
    private readonly controller: RigController,
    private readonly player: Player,
  ) {}

  /** They are evidence for a new rig while that guide is open, and otherwise each becomes a clip. */
  takeVideos(videos: NamedFile[]): void {
    if (this.controller.editor.state.guide === 'discover') this.discover({ videos });
    else for (const video of videos) this.#follow(video);
  }

  #follow(file: NamedFile): void {
    const { editor, messages } = this.controller;
    this.controller.task(file.name, async (character, options) => {
      const [video] = (await decodeVideos([file], editor.shell.tasks, options)) as [DecodedVideo];
      const footage = await this.#fit(character, video, editor.state.rig, options);
      const added = fittedMotions([footage.clip], motionsOf(editor.state));
      const names = added.map(({ name }) => name);
      const { motions, included } = editor.state;
      const changes = { motions: [...motions, ...added], included: [...included, ...names] };
      editor.commit(`Add ${file.name}`, changes, { fits: [footage], guide: undefined });
      this.player.showAdded(names[0]);
      messages.announce(`Added ${names[0]}.`);
    });
  }

  /** Follows the displayed video again, on the skeleton as it now is, or after `edit`. */
  followAgain(edit?: JointEdit): void {
    const { editor } = this.controller;
    const old = displayedFootage(editor.state);
    if (!old) return;
    const label = edit ? 'Add a joint and fit again' : 'Fit again';
    this.controller.changeRig(label, async (character, options) => {
      const { work } = editor.state;
      const rig = edit
        ? await character.editJoints([edit], { ...options, method: work.choices.method })
        : work.rig;
      const footage = await this.#fit(character, old.video, rig, options);
      const carried = remapToRig(work, rig);
      const motions = carried.motions.map((motion) =>
        isOf(old, motion) ? { ...motion, clip: footage.clip } : motion,
      );
      return {
        work: { ...carried, motions, corrected: work.corrected || edit !== undefined },
        view: { fits: [...editor.state.fits, footage] },
      };
    });
  }

  async discover(evidence: Evidence): Promise<void> {
    const { editor } = this.controller;
    let first: string | undefined;
    await this.controller.changeRig('Discover a rig', async (character, options) => {
      const { work, builtIn } = editor.state;
      // A finished clip turns the old skeleton's joints, and cannot be made again for the new one.
      const kept = work.motions.filter(({ kind }) => kind !== 'stored');
      const context = { choices: work.choices, others: [...builtIn, ...kept], tasks: editor.shell.tasks };
      const { found, motions } = await discover(character, evidence, context, options);
      const carried = remapToRig({ ...work, motions: kept }, found.rig);
      const gone = work.motions.filter((motion) => !kept.includes(motion)).map(({ name }) => name);
      const included = [
        ...work.included.filter((name) => !gone.includes(name)),
        ...motions.map(({ name }) => name),
      ];
      if (work.corrected || gone.length > 0)
        this.controller.messages.show('note', [
          'The new rig replaces the old one’s corrections and finished clips. Undo brings them back.',
        ]);
      first = motions[0]?.name;
      return {
        work: { ...carried, ...found, motions: [...carried.motions, ...motions], included },
        view: { guide: undefined },
      };
    });
    if (editor.state.motions.some((motion) => isFitted(motion) && motion.name === first))
      this.player.showAdded(first);
  }

  async #fit(character: Character, video: DecodedVideo, rig: Rig, options: TaskOptions): Promise<Footage> {
    const followed = await character.followVideo(video, options);
    this.controller.messages.show('note', sentencesOf(followed.notices, this.controller.messages));
    return { ...followed, video, rig };
  }
}
