import type { BoneMap, Character, Clip, Joint, NamedFile, PoseKey } from 'marrow-rig';
import { messageOf } from '../shell/messages.ts';
import { type EditorState, motionsOf, timelineMotion } from '../store/editor.ts';
import { trimmed } from '../store/trim.ts';
import { freeName, isFitted, KEY_GAP, type KeyedMotion, type Motion, type Style } from '../store/work.ts';
import { type Player, prefersReducedMotion } from './player.ts';
import type { RigController } from './rig-controller.ts';
import { sentencesOf } from './sentences.ts';

const MOST_NOTES = 6;

const forRetargeting = ({ energy, stride, ...rest }: Style) => rest;

/** Lists the motions that suit the rig, and makes the clip of whichever is on the timeline. */
export class Motions {
  readonly #made = new WeakMap<Motion, { joints: Joint[]; style: Style; clip: Clip }>();

  constructor(
    private readonly controller: RigController,
    private readonly player: Player,
  ) {
    const { editor } = controller;
    const list = controller.latestOnly<void>((character) => this.#list(character));
    const load = controller.latestOnly<void>((character) => this.#load(character));
    let listed: Joint[] | undefined;
    editor.watch(['rig'], ({ rig }) => {
      if (rig.joints !== listed) list();
      listed = rig.joints;
    });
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
  async clipOf(
    character: Character,
    motion: Motion,
    style = this.controller.editor.state.style,
  ): Promise<Clip> {
    const made = this.#made.get(motion);
    if (made?.joints === this.controller.editor.state.rig.joints && made.style === style) return made.clip;
    return this.#finish(character, motion, await make(character, motion, style), style);
  }

  /** Adds every take of a file, or of each in a folder or a zip, and plays the first. `otherwise` takes a lone file with none. */
  import(title: string, files: Promise<NamedFile[]>, otherwise?: () => void): void {
    const { editor, messages } = this.controller;
    this.controller.task(title, async (character, options) => {
      const { style } = editor.state;
      const inputs = await character.splitClips(await files, options);
      const [added, notes]: [Motion[], Set<string>] = [[], new Set()];
      for (const [index, input] of inputs.entries()) {
        options.onProgress?.({ stage: 'open', fraction: index / inputs.length });
        const found = await character
          .retarget(input, { ...forRetargeting(style), signal: options.signal })
          .catch((error) => {
            if (otherwise && inputs.length === 1 && ['NO_CLIP', 'NO_SKELETON'].includes(error?.code))
              return void otherwise();
            // One bad file does not cost the rest.
            if (inputs.length === 1 || options.signal.aborted) throw error;
            notes.add(messageOf(error));
          });
        for (const clip of found?.clips ?? []) {
          const name = freeName(clip.name, [...motionsOf(editor.state), ...added]);
          const shelf = { id: `${Date.now()} ${String(added.length).padStart(6, '0')}`, source: title };
          const motion: Motion = { kind: 'imported', name, files: input, take: clip.name, shelf };
          await this.#finish(character, motion, clip, style);
          added.push(motion);
        }
        for (const sentence of sentencesOf(found?.notices ?? [], messages)) notes.add(sentence);
      }
      messages.show('note', [...notes].slice(0, MOST_NOTES));
      const [first] = added.map(({ name }) => name);
      if (first === undefined) return;
      const { motions, included } = editor.state;
      editor.commit(`Add ${title}`, { motions: [...motions, ...added], included: [...included, first] });
      this.player.showAdded(first);
      messages.announce(`Added ${added.length === 1 ? first : `${added.length} clips`}.`);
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

  /** Keys the twist bones and correctives as an export does, and remembers the result. */
  async #finish(character: Character, motion: Motion, bare: Clip, style: Style): Promise<Clip> {
    const clip = await character.completeClip({ ...trimmed(bare, motion.trim), name: motion.name });
    this.#made.set(motion, { joints: this.controller.editor.state.rig.joints, style, clip });
    return clip;
  }

  async #list(character: Character): Promise<void> {
    const builtIn = (await character.motions()).map(
      (name): Motion => ({ kind: 'built-in', name, move: name }),
    );
    const { editor, messages } = this.controller;
    const isAmong = (motions: Motion[]) => (name: string) => motions.some((motion) => motion.name === name);
    const ticked = editor.state.included.filter(isAmong(motionsOf(editor.state)));
    editor.set({ builtIn });
    const lost = ticked.filter((name) => !isAmong(motionsOf(editor.state))(name));
    if (lost.length > 0)
      messages.show('idea', [
        `These ticked clips do not suit this body, so the download leaves them out: ${lost.join(', ')}.`,
      ]);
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
      return character.motion(motion.move, style);
    case 'keyed':
      return character.clipFromPoses(motion.name, closed(motion), { loops: motion.loops });
    case 'stored':
      return motion.clip;
    case 'imported': {
      const { files, take, clipMap } = motion;
      const [clip] = (await character.retarget(files, { ...forRetargeting(style), take, clipMap })).clips;
      if (!clip) throw new Error(`${motion.name} no longer fits this skeleton.`);
      return clip;
    }
  }
}
