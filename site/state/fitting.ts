import type { Character, Followed, JointEdit, NamedFile, Rig } from 'marrow-rig';
import { type EditorState, motionsOf, timelineMotion } from '../editor.ts';
import type { Evidence } from '../intake/sorting.ts';
import type { DecodedVideo } from '../intake/video.ts';
import type { TaskOptions } from '../tasks.ts';
import type { Bench } from './bench.ts';
import { decodeVideos, discover } from './evidence.ts';
import type { Player } from './player.ts';
import { carriedOver } from './poses.ts';
import { fittedMotions, isFitted, type Motion } from './work.ts';

/** A video, and how a rig followed it. It is not part of the work, so it is not stored. */
export interface Footage extends Followed {
  video: DecodedVideo;
  rig: Rig;
}

/** A clip keeps its times through every edit of the skeleton, so they identify it. */
const isOf = (footage: Footage, motion: Motion | undefined) =>
  motion?.kind === 'stored' && motion.clip.times === footage.clip.times;

/** The video behind the clip on the timeline. */
export function footageOnShow(state: EditorState): Footage | undefined {
  return state.mode === 'animate' ? state.fits.find((fit) => isOf(fit, timelineMotion(state))) : undefined;
}

/** Clips from videos, and rigs from motion. Each result is one step of undo. */
export class Fitting {
  constructor(
    private readonly bench: Bench,
    private readonly player: Player,
  ) {}

  /** They are evidence for a new rig while that guide is open, and otherwise each becomes a clip. */
  takeVideos(videos: NamedFile[]): void {
    if (this.bench.editor.state.guide === 'discover') this.discover({ videos });
    else for (const video of videos) this.#follow(video);
  }

  #follow(file: NamedFile): void {
    const { editor, messages } = this.bench;
    this.bench.task(file.name, async (character, options) => {
      const [video] = (await decodeVideos([file], editor.shell.tasks, options)) as [DecodedVideo];
      const footage = await this.#fit(character, video, editor.state.rig, options);
      const added = fittedMotions([footage.clip], motionsOf(editor.state));
      const names = added.map(({ name }) => name);
      const { motions, included } = editor.state;
      const changes = { motions: [...motions, ...added], included: [...included, ...names] };
      editor.commit(`Add ${file.name}`, changes, { fits: [footage], guide: undefined });
      this.player.introduce(names[0]);
      messages.announce(`Added ${names[0]}.`);
    });
  }

  /** Follows the video on show again, on the skeleton as it now is, or after `edit`. */
  followAgain(edit?: JointEdit): void {
    const { editor } = this.bench;
    const old = footageOnShow(editor.state);
    if (!old) return;
    const label = edit ? 'Add a joint and fit again' : 'Fit again';
    this.bench.changeRig(label, async (character, options) => {
      const { work } = editor.state;
      const rig = edit
        ? await character.editJoints([edit], { ...options, method: work.choices.method })
        : work.rig;
      const footage = await this.#fit(character, old.video, rig, options);
      const carried = carriedOver(work, rig);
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
    const { editor } = this.bench;
    let first: string | undefined;
    await this.bench.changeRig('Discover a rig', async (character, options) => {
      const { work, builtIn } = editor.state;
      // A finished clip turns the old skeleton's joints, and cannot be made again for the new one.
      const kept = work.motions.filter(({ kind }) => kind !== 'stored');
      const context = { choices: work.choices, others: [...builtIn, ...kept], tasks: editor.shell.tasks };
      const { found, motions } = await discover(character, evidence, context, options);
      const carried = carriedOver({ ...work, motions: kept }, found.rig);
      const gone = work.motions.filter((motion) => !kept.includes(motion)).map(({ name }) => name);
      const included = [
        ...work.included.filter((name) => !gone.includes(name)),
        ...motions.map(({ name }) => name),
      ];
      if (work.corrected || gone.length > 0)
        this.bench.messages.showNotice('note', [
          'The new rig replaces the old one’s corrections and finished clips. Undo brings them back.',
        ]);
      first = motions[0]?.name;
      return {
        work: { ...carried, ...found, motions: [...carried.motions, ...motions], included },
        view: { guide: undefined },
      };
    });
    if (editor.state.motions.some((motion) => isFitted(motion) && motion.name === first))
      this.player.introduce(first);
  }

  async #fit(character: Character, video: DecodedVideo, rig: Rig, options: TaskOptions): Promise<Footage> {
    const followed = await character.followVideo(video, options);
    this.bench.messages.showNotice('note', followed.warnings);
    return { ...followed, video, rig };
  }
}
