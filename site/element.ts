/** `marrow-rig/element`: importing it defines `<marrow-rigger>`, the whole editor. */
import type { NamedFile, OutputOptions, Rig, RiggerOptions } from 'marrow-rig';
import { App } from './app.ts';
import type { RiggerEventMap } from './shell/events.ts';
import { Shell } from './shell/shell.ts';
import { named, titleOf } from './ui/file-input.ts';

export type * from './shell/events.ts';

export class MarrowRigger extends HTMLElement {
  /** For `createRigger`. It is read when the first model opens. */
  declare options?: RiggerOptions;
  readonly #root = this.attachShadow({ mode: 'open' });
  #connected: { app: App; ending: AbortController } | undefined;

  connectedCallback(): void {
    if (this.#connected) return;
    const ending = new AbortController();
    this.#connected = { ending, app: new App(new Shell(this.#root, ending.signal), () => this.options) };
  }

  /** Ends its worker and its WebGL context, and forgets the model, unless it was only being moved. */
  disconnectedCallback(): void {
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#connected?.ending.abort();
      this.#connected = undefined;
    });
  }

  /** A copy of the displayed rig. */
  get rig(): Rig | undefined {
    return structuredClone(this.#connected?.app.rig);
  }

  /** Opens a model and its side files, as a drop does. It rejects with an `AbortError` if it is cancelled. */
  async open(input: File | NamedFile | Iterable<File | NamedFile>): Promise<Rig> {
    const list = Symbol.iterator in Object(input) ? [...(input as Iterable<File | NamedFile>)] : [input];
    const files = list.map((file) => (file instanceof File ? named(file) : (file as NamedFile)));
    if (files.length === 0 || files.some((file) => typeof file?.name !== 'string' || !file.data))
      throw new TypeError('open() takes a File, { name, data }, or a list of them.');
    // The editor reads them again to store the work, by when the host may have reused its buffers.
    const kept = files.map(({ name, data }) => ({ name, data: new Blob([data as BlobPart]) }));
    return structuredClone(await this.#app.openModel(titleOf(files), kept));
  }

  /** The file that Download would save, or the same in another format or for a preset. */
  async export(output: OutputOptions = {}): Promise<File> {
    return this.#app.export(output);
  }

  get #app(): App {
    if (!this.#connected) throw new Error('Put <marrow-rigger> in the document first.');
    return this.#connected.app;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'marrow-rigger': MarrowRigger;
  }
  interface GlobalEventHandlersEventMap extends RiggerEventMap {}
}

if (!customElements.get('marrow-rigger')) customElements.define('marrow-rigger', MarrowRigger);
