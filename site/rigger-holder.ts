import type { Rigger, RiggerOptions } from 'marrow-rig';
import type { Shell } from './shell/shell.ts';
import { ignore } from './shell/tasks.ts';
import { createSegments } from './ui/segments.ts';

/** The editor's one rigger, and the switch of where its networks run. */
export class RiggerHolder {
  #made: { rigger: Rigger; options: RiggerOptions | undefined } | undefined;
  #isUsed = false;
  readonly #switch;

  constructor(
    private readonly shell: Shell,
    private readonly options: () => RiggerOptions | undefined,
  ) {
    const { byId } = shell.dom;
    const labels = { auto: 'Auto', webgpu: 'WebGPU', wasm: 'WASM' };
    this.#switch = createSegments(
      byId('backend'),
      labels,
      (backend) => void this.#made?.rigger.setBackend(backend),
    );
    shell.signal.addEventListener('abort', () => this.#made?.rigger.dispose());
    // Choosing a file takes seconds, in which the rest can load. Someone who only looks downloads none of it.
    const interest = new AbortController();
    for (const type of ['pointerdown', 'pointermove', 'dragenter', 'focusin']) {
      const prepare = () => {
        interest.abort();
        this.#make().catch(ignore);
        import('./editor-app.ts').then(({ warmUp }) => warmUp(shell)).catch(ignore);
      };
      byId('frame').addEventListener(type, prepare, { signal: interest.signal });
    }
  }

  async take(): Promise<Rigger> {
    const rigger = await this.#make();
    this.#isUsed = true;
    return rigger;
  }

  /** A host may set its options at any time before the first model. */
  async #make(): Promise<Rigger> {
    const { createRigger } = await import('marrow-rig');
    this.shell.signal.throwIfAborted();
    const options = this.options();
    if (this.#made && (this.#isUsed || this.#made.options === options)) return this.#made.rigger;
    this.#made?.rigger.dispose();
    this.#made = { options, rigger: createRigger({ preload: true, ...options }) };
    this.#switch.show(options?.backend ?? 'auto');
    return this.#made.rigger;
  }
}
