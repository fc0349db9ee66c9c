import type { Work } from './work.ts';

const MAX_STEPS = 200;
/** Each rig holds a weight table, which on a dense mesh is tens of megabytes. */
const MAX_BYTES = 400 * 2 ** 20;

export interface Step {
  label: string;
  work: Work;
  /** Changes with the same gesture, such as the moves of one drag, make one step. */
  gesture?: object;
}

/** Every state that the work has been in, and which one it is in now. */
export class History {
  #steps: Step[];
  #at = 0;

  constructor(work: Work) {
    this.#steps = [{ label: '', work }];
  }

  /** The step one back or forward, under the label of the change that lies between. */
  peek(direction: -1 | 1): Step | undefined {
    const [now, then] = [this.#steps[this.#at], this.#steps[this.#at + direction]];
    return now && then && { work: then.work, label: direction < 0 ? now.label : then.label };
  }

  move(direction: -1 | 1): void {
    this.#at += direction;
  }

  record(step: Step): void {
    const continues = step.gesture !== undefined && this.#steps[this.#at]?.gesture === step.gesture;
    this.#steps = [...this.#steps.slice(0, continues ? this.#at : this.#at + 1), step].slice(-MAX_STEPS);
    while (this.#steps.length > 2 && this.#bytes() > MAX_BYTES) this.#steps.shift();
    this.#at = this.#steps.length - 1;
  }

  #bytes(): number {
    const rigs = new Set(this.#steps.map(({ work }) => work.rig));
    return [...rigs].reduce(
      (sum, { skinIndices, skinWeights, positions }) =>
        sum + skinIndices.byteLength + skinWeights.byteLength + (positions?.byteLength ?? 0),
      0,
    );
  }
}
