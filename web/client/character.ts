import { RigError } from '../errors.js';
import { resolveOptions, type Settings } from '../options.js';
import type { Binding, Description, Operations, Source, Summary } from '../protocol.js';
import type { Character, Rig, Stage } from '../types.js';
import { type Call, type Connection, disposed, type Model } from './connection.js';
import { copyJoints, copyRotations, turnsOf } from './joints.js';
import { Task } from './task.js';

export const RIG_STAGES: readonly Stage[] = ['solid', 'skeleton', 'skin'];

let modelCount = 0;

/** A model in a worker. Its latest rig stays on this side, where ending the worker cannot lose it. */
export class RemoteModel {
  #model?: Model;
  #latest?: { binding: Binding; description: Description };

  constructor(
    private readonly connection: Connection,
    source: Source,
  ) {
    this.#model = { id: ++modelCount, source };
  }

  async call<Name extends keyof Operations>(
    task: Task,
    call: Pick<Call<Name>, 'operation' | 'args' | 'onDone'>,
  ) {
    if (!this.#model) throw disposed('character');
    return this.connection.call({
      ...call,
      model: this.#model,
      signal: task.signal,
      onStage: (stage) => task.reach(stage),
    });
  }

  bind(task: Task, operation: 'rig' | 'skin', settings: Settings): Promise<Rig> {
    return this.call(task, {
      operation,
      args: () => [settings],
      onDone: (rig) => this.remember(rig, operation === 'skin'),
    });
  }

  export(task: Task): Promise<Uint8Array<ArrayBuffer>> {
    return this.call(task, { operation: 'export', args: () => [this.binding] });
  }

  /** Keeps a copy, because the caller may edit the rig. */
  remember(rig: Rig, own: boolean): void {
    const { report, ...binding } = structuredClone(rig);
    this.#latest = { binding: { ...binding, own }, description: report };
  }

  get binding(): Binding {
    if (!this.#latest)
      throw new RigError('NO_RIG', 'The character has no rig yet. Call rig() or skin() first.');
    return this.#latest.binding;
  }

  get description(): Description | undefined {
    return this.#latest?.description;
  }

  get influences(): Rig['influences'] | undefined {
    return this.#latest?.binding.influences;
  }

  dispose(): void {
    if (this.#model) this.connection.close(this.#model);
    this.#model = this.#latest = undefined;
  }
}

export function toCharacter(model: RemoteModel, summary: Summary): Character {
  return {
    ...summary,
    async rig(options = {}) {
      const task = new Task(RIG_STAGES, options);
      return task.finish(model.bind(task, 'rig', resolveOptions(options)));
    },
    async skin(options = {}) {
      const task = new Task(RIG_STAGES, options);
      return task.finish(model.bind(task, 'skin', resolveOptions(options)));
    },
    async reweight(joints, options = {}) {
      const task = new Task(['skin'], options);
      const [skeleton, settings] = [copyJoints(joints), resolveOptions(options)];
      const { influences } = options;
      return task.finish(
        model.call(task, {
          operation: 'reweight',
          args: () => [
            skeleton,
            { ...settings, influences: influences ?? model.influences ?? settings.influences },
            model.description,
          ],
          onDone: (rig) => model.remember(rig, false),
        }),
      );
    },
    async pose(rotations, options = {}) {
      const turns = copyRotations(rotations);
      return model.call(new Task([], options), {
        operation: 'pose',
        args: () => [model.binding, turnsOf(model.binding.joints, turns)],
      });
    },
    async export(options = {}) {
      const task = new Task(['write'], options);
      return task.finish(model.export(task));
    },
    dispose: () => model.dispose(),
  };
}
