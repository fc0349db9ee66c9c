import { RigError } from '../errors.js';
import { resolveOptions, type Settings } from '../options.js';
import type { Binding, Operations, Outcome, Source, Summary } from '../protocol.js';
import type { Character, Joint, Rig, RigOptions, Stage } from '../types.js';
import { type Call, type Connection, disposed, type Model } from './connection.js';
import { copyJoints, copyRotations, turnsOf } from './joints.js';
import type { Platform } from './platform.js';
import { toSource } from './source.js';
import { Task } from './task.js';

export const RIG_STAGES: readonly Stage[] = ['solid', 'skeleton', 'skin'];

let modelCount = 0;

/** A copy, because the caller may edit it. */
function toRig({
  binding: { own, move, armature, positions, ...plain },
  description,
  ...rest
}: Outcome): Rig {
  return structuredClone({ ...plain, ...(positions && { positions }), ...rest });
}

/** A model in a worker. Its latest rig stays on this side, where ending the worker cannot lose it. */
export class RemoteModel {
  #model?: Model;
  #latest?: Pick<Outcome, 'binding' | 'description'>;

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

  async bind(task: Task, operation: 'rig' | 'skin', settings: Settings, skeleton?: Source): Promise<Rig> {
    return toRig(
      await this.call(task, {
        operation,
        args: () => [settings, skeleton],
        onDone: (outcome) => this.#remember(outcome),
      }),
    );
  }

  /** The mesh stays where the latest rig left it, and `influences` as it was unless given. */
  async reweight(
    task: Task,
    joints: Joint[],
    settings: Settings,
    influences?: Rig['influences'],
  ): Promise<Rig> {
    const outcome = await this.call(task, {
      operation: 'reweight',
      args: () => {
        const { binding, description } = this.#latest ?? {};
        influences ??= binding?.influences ?? settings.influences;
        return [joints, { ...settings, influences }, description, binding?.positions];
      },
      onDone: (outcome) => {
        const { move, positions, armature } = this.#latest?.binding ?? {};
        this.#remember(
          Object.assign(outcome, { binding: { ...outcome.binding, move, positions, armature } }),
        );
      },
    });
    return toRig(outcome);
  }

  export(task: Task): Promise<Uint8Array<ArrayBuffer>> {
    return this.call(task, { operation: 'export', args: () => [this.binding] });
  }

  #remember({ binding, description }: Outcome): void {
    this.#latest = { binding, description };
  }

  get binding(): Binding {
    if (!this.#latest)
      throw new RigError('NO_RIG', 'The character has no rig yet. Call rig() or skin() first.');
    return this.#latest.binding;
  }

  dispose(): void {
    if (this.#model) this.connection.close(this.#model);
    this.#model = this.#latest = undefined;
  }
}

export function toCharacter(model: RemoteModel, summary: Summary, platform: Platform): Character {
  async function bind(operation: 'rig' | 'skin', options: RigOptions = {}): Promise<Rig> {
    const task = new Task(RIG_STAGES, options);
    const settings = resolveOptions(options);
    // Only a call with a skeleton may wait here: any other keeps its turn ahead of the caller's next.
    const skeleton = options.skeleton === undefined ? undefined : await toSource(options.skeleton, platform);
    return task.finish(model.bind(task, operation, settings, skeleton));
  }

  return {
    ...summary,
    rig: (options) => bind('rig', options),
    skin: (options) => bind('skin', options),
    async reweight(joints, options = {}) {
      const task = new Task(['skin'], options);
      return task.finish(
        model.reweight(task, copyJoints(joints), resolveOptions(options), options.influences),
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
