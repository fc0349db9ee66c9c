import type { NamedFile, Rig, Rigger, RiggerOptions } from 'marrow-rig';
import { acceptFiles, type FilesHandler } from './intake/accept.ts';
import type { Shell } from './shell.ts';
import { openSubject } from './state/opening.ts';
import type { Work } from './state/work.ts';
import { forgetUnsaved, readUnsaved, type UnsavedWork } from './storage.ts';
import type { TaskOptions } from './tasks.ts';
import { placeMenus } from './ui/menus.ts';
import { listSamples } from './ui/sample-list.ts';
import type { Workshop } from './workshop.ts';

/** The first view: drops, pickers and the offer to restore. It loads the rest with the first model. */
export class App {
  #rigger: Rigger | undefined;
  #workshop: Workshop | undefined;

  constructor(
    private readonly shell: Shell,
    private readonly riggerOptions: () => RiggerOptions | undefined,
  ) {
    const { dom, signal } = shell;
    const onModel: FilesHandler = (title, files) => this.#openForUser(title, files);
    dom.byId<HTMLImageElement>('logo').src = new URL('./logo.svg', import.meta.url).href;
    placeMenus(dom, signal);
    acceptFiles(dom, { onModel, onClip: (title, files) => this.#addClip(title, files) });
    listSamples(dom, onModel);
    signal.addEventListener('abort', () => this.#rigger?.dispose());
    // A browser that refuses storage has nothing to offer.
    if (shell.autosaves)
      readUnsaved().then(
        (unsaved) => this.#offerToRestore(unsaved),
        () => {},
      );
  }

  get rig(): Rig | undefined {
    return this.#shown?.rig;
  }

  /** Replaces whatever is in progress. The character on show is replaced only on success. */
  openModel(title: string, files: Promise<NamedFile[]>): Promise<Rig> {
    return this.#replaceRun(title, (options) => this.#open(files, undefined, options));
  }

  export(): Promise<File> {
    if (!this.#shown) throw new Error('There is no model to export yet.');
    return this.#shown.export();
  }

  get #shown(): Workshop | undefined {
    return this.#workshop?.isShown ? this.#workshop : undefined;
  }

  #openForUser(title: string, files: Promise<NamedFile[]>, work?: Work): void {
    this.#replaceRun(title, (options) =>
      this.#open(files, work, options).catch((error) => {
        // A glTF or an FBX with no mesh can only be meant as a clip.
        if (error?.code !== 'NO_TRIANGLES' || !this.#shown || !/\.(glb|gltf|fbx)$/i.test(title)) throw error;
        this.#addClip(title, files);
      }),
    ).catch(() => {});
  }

  #replaceRun<Result>(title: string, job: (options: TaskOptions) => Promise<Result>): Promise<Result> {
    const { tasks, messages } = this.shell;
    tasks.cancel();
    messages.announce(`Rigging ${title}.`);
    // Three.js loads and starts while the worker is still rigging.
    import('./workshop.ts').then(({ warmUp }) => warmUp(this.shell)).catch(() => {});
    return tasks.attempt(title, job);
  }

  async #open(files: Promise<NamedFile[]>, work: Work | undefined, options: TaskOptions): Promise<Rig> {
    const { messages } = this.shell;
    const { createRigger } = await import('marrow-rig');
    options.signal.throwIfAborted();
    this.#rigger ??= createRigger(this.riggerOptions());
    const { subject, warnings, isResumed } = await openSubject(this.#rigger, await files, work, options);
    const replaced = this.#workshop?.unsaved;
    try {
      this.#workshop ??= new (await import('./workshop.ts')).Workshop(subject, this.shell);
      await this.#workshop.adopt(subject, work !== undefined, options);
    } catch (error) {
      if (this.#workshop?.character !== subject.character) subject.character.dispose();
      throw error;
    }
    const { rig } = subject.work;
    messages.clear('offer');
    messages.showNotice('note', warnings);
    this.#offerToRestore(replaced);
    messages.announce(
      `${isResumed ? 'Resumed' : 'Rigged'} ${subject.character.name} with ${rig.report.joints} joints.`,
    );
    return rig;
  }

  #addClip(title: string, files: Promise<NamedFile[]>): void {
    if (this.#shown) this.#shown.addClip(title, files);
    else
      this.shell.messages.showError(
        `${title} is a clip. Drop a model first, and then the clip to play on it.`,
      );
  }

  #offerToRestore(unsaved: UnsavedWork | undefined): void {
    if (!unsaved) return;
    const { name, files, work } = unsaved;
    const discard = () => {
      if (this.shell.autosaves && !this.#workshop?.unsaved) forgetUnsaved('any').catch(() => {});
    };
    this.shell.messages.showNotice(
      'offer',
      [`You have unsaved work on ${name}.`],
      [
        { label: 'Restore', run: () => this.#openForUser(name, Promise.resolve(files), work) },
        { label: 'Discard', run: discard },
      ],
    );
  }
}
