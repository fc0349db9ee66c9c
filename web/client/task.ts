import type { Stage } from '../api/types/calls.js';
import type { CallOptions } from '../api/types/options.js';

// Rough shares of the time that a whole rig takes.
const COSTS: Record<Stage, number> = { open: 1, solid: 3, skeleton: 1, skin: 4, fit: 60, write: 1 };

export const secondsSince = (started: number) => Math.round(performance.now() - started) / 1000;

/** A call's signal, and its progress through the stages that it expects. */
export class Task {
  readonly signal?: AbortSignal;
  readonly #onProgress: CallOptions['onProgress'];
  #fraction = 0;

  constructor(
    private readonly stages: readonly Stage[],
    { signal, onProgress }: CallOptions,
  ) {
    this.signal = signal;
    this.#onProgress = onProgress;
  }

  /** A stage that was not expected, such as reopening after a cancelled call, does not change the fraction. */
  reach(stage: Stage, share = 0): void {
    const cost = (stages: readonly Stage[]) => stages.reduce((sum, each) => sum + COSTS[each], 0);
    const index = this.stages.indexOf(stage);
    const done = cost(this.stages.slice(0, index)) + share * COSTS[stage];
    if (index >= 0) this.#fraction = Math.max(this.#fraction, done / cost(this.stages));
    this.#onProgress?.({ stage, fraction: this.#fraction });
  }

  /** Reports the end once the result is there. */
  async finish<Result>(result: Promise<Result>): Promise<Result> {
    const value = await result;
    const stage = this.stages.at(-1);
    if (stage) this.#onProgress?.({ stage, fraction: 1 });
    return value;
  }
}
