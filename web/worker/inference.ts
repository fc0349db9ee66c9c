import type { Backend } from '../api/types/rig.js';
import type { Subject } from './core.js';
import { type Ask, NetworkFailure } from './networks/networks.js';
import type { Provider, Tensors } from './networks/runtime.js';
import type { LearnedStage, RequestOf, ResultOf } from './stages.js';

const KEEP = 'keep_';

/** The networks' part in one call: it runs the stages that have one, and records what really ran. */
export class Inference {
  readonly warnings: string[] = [];
  readonly #providers = new Set<Provider>();

  /** Without `ask`, every stage is geometric. */
  constructor(
    private readonly subject: Subject,
    private readonly ask: Ask | undefined,
  ) {}

  get backend(): Backend {
    if (this.#providers.size === 0) return 'geometric';
    return this.#providers.has('wasm') ? 'wasm' : 'webgpu';
  }

  /** `product` names what the stage makes, for the warning when it has to do without its networks. */
  async run<Name extends LearnedStage>(
    stage: Name,
    request: RequestOf<Name>,
    product: string,
    instead = 'the geometric method',
  ): Promise<ResultOf<Name>> {
    try {
      if (this.ask) return await this.#converse(stage, request, this.ask);
    } catch (error) {
      if (!(error instanceof NetworkFailure)) throw error;
      this.warnings.push(`${error.message}, so ${instead} made ${product}.`);
    }
    return this.subject.run(stage, request);
  }

  async #converse<Name extends LearnedStage>(stage: Name, request: RequestOf<Name>, ask: Ask) {
    const answers: Tensors[] = [];
    const providers: Provider[] = [];
    // An output `keep_<name>` is the input `<name>` of later questions, and never enters the core.
    const kept: Tensors = {};
    for (;;) {
      const outcome = this.subject.attempt(stage, { ...request, answers });
      if ('value' in outcome) {
        for (const provider of providers) this.#providers.add(provider);
        return outcome.value;
      }
      const { model, inputs } = outcome.question;
      const { outputs, provider } = await ask({ model, inputs: { ...kept, ...inputs } }, this.warnings);
      const answer: Tensors = {};
      for (const [name, tensor] of Object.entries(outputs)) {
        if (name.startsWith(KEEP)) kept[name.slice(KEEP.length)] = tensor;
        else answer[name] = tensor;
      }
      answers.push(answer);
      providers.push(provider);
    }
  }
}
