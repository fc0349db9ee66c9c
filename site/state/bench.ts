import type { CallOptions, Character, Rig } from 'marrow-rig';
import type { Editor, Subject, ViewChanges } from '../editor.ts';
import type { TaskOptions, Tasks } from '../tasks.ts';
import type { Messages } from '../ui/messages.ts';
import type { Preview } from '../view/preview.ts';
import type { Work } from './work.ts';

export interface RigChange {
  work: Partial<Work> & { rig: Rig };
  view?: ViewChanges;
}

/** The way to the library. It keeps the character, the view and the editor on one and the same rig. */
export class Bench {
  /** The rig that the character is known to hold. */
  #held: Rig | undefined;
  readonly #tasks: Tasks;
  readonly messages: Messages;

  constructor(
    readonly editor: Editor,
    private readonly preview: Preview,
  ) {
    this.#tasks = editor.shell.tasks;
    this.messages = editor.shell.messages;
  }

  /** A quick job. It reports its own failure. */
  ask(job: (character: Character) => Promise<void>): Promise<void> {
    return this.#tasks.inTurn(async () => job(await this.#character())).catch(this.messages.showError);
  }

  /** For a stream of requests, as from a drag: of those that wait their turn, only the newest is served. */
  newest<Request>(job: (character: Character, request: Request) => Promise<void>) {
    let waiting: { request: Request } | undefined;
    return (request: Request): void => {
      if (waiting) {
        waiting.request = request;
        return;
      }
      const turn = { request };
      waiting = turn;
      this.#tasks
        .inTurn(async () => {
          waiting = undefined;
          await job(await this.#character(), turn.request);
        })
        .catch(this.messages.showError);
    };
  }

  /** A slow job that leaves the rig alone. */
  task(title: string, job: (character: Character, options: TaskOptions) => Promise<void>): Promise<void> {
    return this.#tasks.run(title, async (options) => job(await this.#character(), options));
  }

  /** The same, for a caller that needs the outcome. */
  attempt<Result>(title: string, job: (character: Character, options: TaskOptions) => Promise<Result>) {
    return this.#tasks.attempt(title, async (options) => job(await this.#character(), options));
  }

  /** A new rig, as one step of undo. If it fails or is cancelled, nothing changes. */
  changeRig(label: string, job: (character: Character, options: TaskOptions) => Promise<RigChange>) {
    return this.task(label, async (character, options) => {
      await this.swapRig(label, undefined, () => job(character, options), options);
      this.messages.announce(`${label}: done.`);
    });
  }

  /** The same from inside a turn, with no progress shown. */
  async swapRig(label: string, gesture: object | undefined, job: () => Promise<RigChange>, options = {}) {
    this.#held = undefined;
    const { work, view } = await job();
    await this.#show(this.editor.state.character, { ...this.editor.state.work, ...work }, options);
    this.editor.commit(label, work, view, gesture);
  }

  /** Undoes or redoes. */
  step(direction: -1 | 1): void {
    const verb = direction < 0 ? 'Undo' : 'Redo';
    this.#tasks.run(verb, async (options) => {
      const { character, rig } = this.editor.state;
      const step = this.editor.peek(direction);
      if (!step) return;
      if (step.work.rig !== rig) {
        this.#held = undefined;
        await character.setRig(step.work.rig);
        await this.#show(character, step.work, options);
      }
      this.editor.step(direction);
      this.messages.announce(`${verb}: ${step.label}.`);
    });
  }

  /** Takes over a character that holds its work's rig. */
  async adopt(subject: Subject, isUnsaved: boolean, options: TaskOptions): Promise<void> {
    const { character } = this.editor.state;
    await this.#show(subject.character, subject.work, options);
    if (character !== subject.character) character.dispose();
    this.editor.start(subject, isUnsaved);
  }

  async #show(character: Character, work: Work, options: CallOptions): Promise<void> {
    await this.preview.show(character, work, options);
    this.#held = work.rig;
  }

  async #character(): Promise<Character> {
    const { character, rig } = this.editor.state;
    if (this.#held !== rig) await character.setRig(rig);
    this.#held = rig;
    return character;
  }
}
