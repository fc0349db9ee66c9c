import { RigError } from '../api/errors.js';
import type { Settings } from '../api/settings.js';
import type { RigOptions } from '../api/types/options.js';
import type { Rig, Touch } from '../api/types/rig.js';
import type { Source } from '../worker/messages.js';
import type { Operations, ResultOf } from '../worker/protocol.js';
import { type Call, type Connection, disposed, type Model } from './connection.js';
import type { Task } from './task.js';

type Change = 'rig' | 'skin' | 'reweight' | 'revise' | 'editJoints' | 'setCorrectives' | 'setBoneMap';

let modelCount = 0;

/** A touch never changes, so the caller's copy of it is made once. */
const copies = new WeakMap<Touch, Touch>();

/** For the caller, who may edit it. */
function copyOf({ touches, ...rest }: Rig): Rig {
  for (const touch of touches) if (!copies.has(touch)) copies.set(touch, structuredClone(touch));
  return { ...structuredClone(rest), touches: touches.map((touch) => copies.get(touch) ?? touch) };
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

  /** With `rigOf`, the rig that it gives becomes the current one before the next call starts. */
  async call<Name extends keyof Operations>(
    task: Task,
    operation: Name,
    args: Call<Name>['args'],
    rigOf?: (result: ResultOf<Name>) => Rig,
  ): Promise<ResultOf<Name>> {
    if (!this.#model) throw disposed('character');
    return this.connection.call({
      operation,
      args,
      model: this.#model,
      signal: task.signal,
      onStage: (stage, share) => task.reach(stage, share),
      onDone: (result) => {
        if (rigOf) this.#rig = rigOf(result);
      },
    });
  }

  /** Makes an operation's rig the current one. */
  async change<Name extends Change>(task: Task, operation: Name, args: Call<Name>['args']): Promise<Rig> {
    return copyOf(await this.call<Change>(task, operation, args, (rig) => rig));
  }

  /** The earlier touches stay on this side, so that a stroke costs the same however many there are. */
  async touch(task: Task, touches: Touch[]): Promise<Rig> {
    let whole: Rig | undefined;
    const addEarlier = (rig: Rig) => {
      whole = { ...rig, touches: [...this.rig.touches, ...rig.touches] };
      return whole;
    };
    const touched = await this.call(task, 'touchWeights', () => [this.untouched, touches], addEarlier);
    return copyOf(whole ?? touched);
  }

  /** The worker has nothing to do, but the call is queued so that it takes effect in order. */
  async setRig(task: Task, rig: Rig): Promise<void> {
    await this.call(
      task,
      'summary',
      () => [],
      () => rig,
    );
  }

  /** The settings, with the current rig's in place of those that the caller left out. */
  keep(settings: Settings, given: RigOptions): Settings {
    if (!this.#rig) return settings;
    const { influences = this.#rig.influences, correctives = this.#rig.correctives.length > 0 } = given;
    return { ...settings, influences, correctives };
  }

  get rigIfAny(): Rig | undefined {
    return this.#rig;
  }

  get rig(): Rig {
    if (!this.#rig) throw new RigError('NO_RIG', 'The character has no rig yet. Call rig() or skin() first.');
    return this.#rig;
  }

  /** The rig without its list of touches, which its weights include. */
  get untouched(): Rig {
    return { ...this.rig, touches: [] };
  }

  /** The rig without what grows with the mesh or the edits, for calls that must keep up with a pointer. */
  get jointsOnly(): Rig {
    const { basis, correctives, report } = this.rig;
    const [vertices, shifts] = [new Uint32Array(), new Float32Array()];
    return {
      ...this.rig,
      skinIndices: new Uint16Array(),
      skinWeights: new Float32Array(),
      positions: undefined,
      alternatives: [],
      readings: undefined,
      limbs: [],
      flaws: [],
      cuts: [],
      meshChanges: undefined,
      report: { ...report, warnings: [], notices: [] },
      touches: [],
      parts: undefined,
      correctives: correctives.map((corrective) => ({ ...corrective, vertices, shifts })),
      basis: { ...basis, move: undefined, clips: undefined },
    };
  }

  dispose(): void {
    if (this.#model) this.connection.close(this.#model);
    this.#model = this.#rig = undefined;
  }
}
