import { type Binding, bindingOf, type Figure, figureOf } from '../api/binding.js';
import { RigError } from '../api/errors.js';
import type { OutputSettings, Settings } from '../api/settings.js';
import type { RigOptions } from '../api/types/options.js';
import type { Clip, Rig } from '../api/types/rig.js';
import type { Contents, Source } from '../worker/messages.js';
import type { Delivered, Operations } from '../worker/protocol.js';
import type { RequestOf, ResultOf, StageName } from '../worker/stages.js';
import { type Call, type Connection, disposed, type Model } from './connection.js';
import type { Task } from './task.js';

type Change = 'rig' | 'skin' | 'reweight' | 'editJoints' | 'touchWeights' | 'setCorrectives';

let modelCount = 0;

function filesOf({ glb, converted, warnings }: Delivered, { format }: OutputSettings) {
  return { glb, format, bytes: converted ?? glb, warnings };
}

/**
 * A model in a worker. Its current rig stays on this side, where ending the worker cannot lose it.
 * A call's arguments are asked for when its turn comes, so that they see what earlier calls did.
 */
export class RemoteModel {
  #model?: Model;
  #rig?: Rig;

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
      onStage: (stage, share) => task.reach(stage, share),
    });
  }

  /** Runs one of the core's stages. */
  run<Name extends StageName>(
    task: Task,
    stage: Name,
    request: () => RequestOf<Name>,
  ): Promise<ResultOf<Name>> {
    return this.call(task, { operation: 'stage', args: () => [stage, request()] }) as Promise<ResultOf<Name>>;
  }

  /** Makes an operation's rig the current one. Returns a copy, because the caller may edit it. */
  async change<Name extends Change>(task: Task, operation: Name, args: Call<Name>['args']): Promise<Rig> {
    const onDone = (rig: Rig) => this.adopt(rig);
    return structuredClone(await this.call<Change>(task, { operation, args, onDone }));
  }

  /** It passes through the queue only to keep its turn. */
  async setRig(task: Task, rig: Rig): Promise<void> {
    await this.call(task, { operation: 'summary', args: () => [], onDone: () => this.adopt(rig) });
  }

  /** Only for a call's `onDone`, where it keeps its turn. */
  adopt(rig: Rig): void {
    this.#rig = rig;
  }

  /** The settings, with the current rig's in place of those that the caller left out. */
  keep(settings: Settings, given: RigOptions): Settings {
    if (!this.#rig) return settings;
    const { influences = this.#rig.influences, correctives = this.#rig.correctives.length > 0 } = given;
    return { ...settings, influences, correctives };
  }

  /** With `reshapes`, a rig that was not made for the destination is first adapted to it. */
  async export(task: Task, contents: Contents, output: OutputSettings, reshapes: boolean) {
    const args = (): Parameters<Operations['deliver']> => [this.rig, contents, output, reshapes];
    return filesOf(await this.call(task, { operation: 'deliver', args }), output);
  }

  /** The model's file as it came, with these clips too. */
  async addClips(task: Task, clips: Clip[], output: OutputSettings) {
    const args = (): Parameters<Operations['addClips']> => [this.rig, clips, output];
    return filesOf(await this.call(task, { operation: 'addClips', args }), output);
  }

  get rigIfAny(): Rig | undefined {
    return this.#rig;
  }

  get rig(): Rig {
    if (!this.#rig) throw new RigError('NO_RIG', 'The character has no rig yet. Call rig() or skin() first.');
    return this.#rig;
  }

  get binding(): Binding {
    return bindingOf(this.rig);
  }

  get figure(): Figure {
    return figureOf(this.rig);
  }

  dispose(): void {
    if (this.#model) this.connection.close(this.#model);
    this.#model = this.#rig = undefined;
  }
}
