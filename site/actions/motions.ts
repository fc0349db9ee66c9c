import type { BoneMap, Character, Clip, NamedFile, PoseKey, Rig } from 'marrow-rig';
import { type EditorState, motionsOf, timelineMotion } from '../store/editor.ts';
import { freeName, isFitted, KEY_GAP, type KeyedMotion, type Motion, type Style } from '../store/work.ts';
import { type Player, prefersReducedMotion } from './player.ts';
import type { RigController } from './rig-controller.ts';
import { sentencesOf } from './sentences.ts';

/** Lists the motions that suit the rig, and makes the clip of whichever is on the timeline. */
export class Motions {
  readonly #made = new WeakMap<Motion, { rig: Rig; style: Style; clip: Clip }>();

  constructor(
    private readonly controller: RigController,
    private readonly player: Player,
  ) {
    const { editor } = controller;
    const list = controller.latestOnly<void>((character) => this.#list(character));
    const load = controller.latestOnly<void>((character) => this.#load(character));
    editor.watch(['rig'], () => list());
    editor.watch(['builtIn', 'motions', 'style', 'motion', 'draft', 'mode'], (state) => {
      // Another motion's clip must not play under this one's name, nor give its frame to a pose.
      if (state.clip?.name !== timelineMotion(state)?.name) editor.set({ clip: undefined });
      load();
    });
  }

  /** Starts the first motion of a model that has just opened. */
  autoplay(): void {
    this.controller.enqueue(async () => {
      const { builtIn, motions, mode } = this.controller.editor.state;
      const found = motions.find(isFitted);
      if (mode !== 'animate') return;
      if (found) this.player.showAdded(found.name);
      else if (!prefersReducedMotion()) this.player.play(builtIn[0]?.name);
    });
  }

  /** Call it only from a job in the controller's queue. */
  async clipOf(character: Character, motion: Motion): Promise<Clip> {
    const { rig, style } = this.controller.editor.state;
    const made = this.#made.get(motion);
    if (made?.rig === rig && made.style === style) return made.clip;
    return this.#finish(character, motion, await make(character, motion, style), style);
  }

  /** Adds every take in a file, and plays the first. */
  import(title: string, files: Promise<NamedFile[]>): void {
    this.controller.task(title, async (character, options) => {
      const { editor } = this.controller;
      const { style } = editor.state;
      const { clips, notices } = await character.retarget(await files, { ...style, ...options });
      const added: Motion[] = [];
      for (const clip of clips) {
        const name = freeName(clip.name, [...motionsOf(editor.state), ...added]);
        const motion: Motion = { kind: 'imported', name, files: await files, take: clip.name };
        if (added.length === 0) await this.#finish(character, motion, clip, style);
        added.push(motion);
      }
      const first = added.slice(0, 1).map(({ name }) => name);
      const { motions, included } = editor.state;
      const changes = { motions: [...motions, ...added], included: [...included, ...first] };
      editor.commit(`Add ${title}`, changes);
      this.player.showAdded(first[0]);
      this.controller.messages.show('note', sentencesOf(notices, this.controller.messages));
      this.controller.messages.announce(`Added ${added.length === 1 ? first[0] : `${added.length} clips`}.`);
    });
  }

  /** For the imported motion on the timeline, and the other takes of its file. */
  setClipMap(clipMap: BoneMap): void {
    const { editor } = this.controller;
    const shown = timelineMotion(editor.state);
    const files = shown?.kind === 'imported' && shown.files;
    const motions = editor.state.motions.map((motion) =>
      motion.kind === 'imported' && motion.files === files ? { ...motion, clipMap } : motion,
    );
    editor.commit("Correct the clip's bone map", { motions });
  }

  remove(name: string): void {
    const { motions, included } = this.controller.editor.state;
    this.controller.editor.commit(`Remove ${name}`, {
      motions: motions.filter((motion) => motion.name !== name),
      included: included.filter((each) => each !== name),
    });
  }

  include(name: string, isIncluded: boolean): void {
    const others = this.controller.editor.state.included.filter((each) => each !== name);
    const label = `${isIncluded ? 'Include' : 'Leave out'} ${name}`;
    this.controller.editor.commit(label, { included: isIncluded ? [...others, name] : others });
  }

  /** Keys the twist bones and correctives as an export does, and remembers the result. */
  async #finish(character: Character, motion: Motion, bare: Clip, style: Style): Promise<Clip> {
    const clip = await character.completeClip({ ...bare, name: motion.name });
    this.#made.set(motion, { rig: this.controller.editor.state.rig, style, clip });
    return clip;
  }

  async #list(character: Character): Promise<void> {
    const builtIn = (await character.motions()).map((name): Motion => ({ kind: 'built-in', name }));
    this.controller.editor.set({ builtIn });
  }

  async #load(character: Character): Promise<void> {
    const { editor } = this.controller;
    const motion = timelineMotion(editor.state);
    const stop = { clip: undefined, playing: false, source: 'pose' } satisfies Partial<EditorState>;
    if (!motion) return editor.set(stop);
    try {
      const clip = await this.clipOf(character, motion);
      if (motion === timelineMotion(editor.state)) editor.set({ clip });
    } catch (error) {
      editor.set({ ...stop, motion: undefined });
      throw error;
    }
  }
}

/** A loop that the user left open is led back to its first pose. */
function closed({ keys, loops }: KeyedMotion): PoseKey[] {
  const [first, last] = [keys[0], keys.at(-1)];
  if (!loops || !first || !last || JSON.stringify(first.pose) === JSON.stringify(last.pose)) return keys;
  return [...keys, { time: last.time + KEY_GAP, pose: first.pose }];
}

async function make(character: Character, motion: Motion, style: Style): Promise<Clip> {
  switch (motion.kind) {
    case 'built-in':
      return character.motion(motion.name, style);
    case 'keyed':
      return character.clipFromPoses(motion.name, closed(motion), { loops: motion.loops });
    case 'stored':
      return motion.clip;
    case 'imported': {
      const { files, take, clipMap } = motion;
      const [clip] = (await character.retarget(files, { ...style, take, clipMap })).clips;
      if (!clip) throw new Error(`${motion.name} no longer fits this skeleton.`);
      return clip;
    }
  }
}
