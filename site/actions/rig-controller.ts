import type { CallOptions, Character, Rig } from 'marrow-rig';
import type { Messages } from '../shell/messages.ts';
import type { TaskOptions, Tasks } from '../shell/tasks.ts';
import type { Editor, OpenedModel, ViewChanges } from '../store/editor.ts';
import type { Work } from '../store/work.ts';

export interface RigChange {
  work: Partial<Work> & { rig: Rig };
  view?: ViewChanges;
}

interface Preview {
  show(character: Character, work: Work, options: CallOptions): Promise<void>;
}

/** Queues every call to the library, and keeps the character, the 3D view and the store on the same rig. */
export class RigController {
  /** The rig that the character is known to hold. */
  #currentRig: Rig | undefined;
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
  enqueue(job: (character: Character) => Promise<void>): Promise<void> {
    return this.#tasks.enqueue(async () => job(await this.#character())).catch(this.messages.showError);
  }

  /** For a stream of requests, as from a drag: of those that wait in the queue, only the latest is run. */
  latestOnly<Request>(job: (character: Character, request: Request) => Promise<void>) {
    let waiting: { request: Request } | undefined;
    return (request: Request): void => {
      if (waiting) {
        waiting.request = request;
        return;
      }
      const slot = { request };
      waiting = slot;
      this.#tasks
        .enqueue(async () => {
          waiting = undefined;
          await job(await this.#character(), slot.request);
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
      await this.swapRig(label, () => job(character, options), options);
      this.messages.announce(`${label}: done.`);
    });
  }

  /** The same for a job that is already running in the queue. It shows no progress. */
  async swapRig(label: string, job: () => Promise<RigChange>, options = {}) {
    this.#currentRig = undefined;
    const { work, view } = await job();
    await this.#show(this.editor.state.character, { ...this.editor.state.work, ...work }, options);
    this.editor.commit(label, work, view);
  }

  /** Undoes or redoes. */
  step(direction: -1 | 1): void {
    const verb = direction < 0 ? 'Undo' : 'Redo';
    this.#tasks.run(verb, async (options) => {
      const { character, rig } = this.editor.state;
      const step = this.editor.peek(direction);
      if (!step) return;
      if (step.work.rig !== rig) {
        this.#currentRig = undefined;
        await character.setRig(step.work.rig);
        await this.#show(character, step.work, options);
      }
      this.editor.step(direction);
      this.messages.announce(`${verb}: ${step.label}.`);
    });
  }

  /** Switches to another model. Its character must already have the work's rig. */
  async load(opened: OpenedModel, isUnsaved: boolean, options: TaskOptions): Promise<void> {
    const { character } = this.editor.state;
    await this.#show(opened.character, opened.work, options);
    if (character !== opened.character) character.dispose();
    this.editor.start(opened, isUnsaved);
  }

  async #show(character: Character, work: Work, options: CallOptions): Promise<void> {
    await this.preview.show(character, work, options);
    this.#currentRig = work.rig;
  }

  async #character(): Promise<Character> {
    const { character, rig } = this.editor.state;
    if (this.#currentRig !== rig) await character.setRig(rig);
    this.#currentRig = rig;
    return character;
  }
}
