import type { NamedFile, OutputOptions, Rig, Rigger, RiggerOptions } from 'marrow-rig';
import { acceptFiles, type FilesHandler } from './intake/accept.ts';
import { hasMorphAnimation, isVideo, posesIn, sortDrop, videosIn } from './intake/sorting.ts';
import type { Shell } from './shell.ts';
import { type Opening, openSubject } from './state/opening.ts';
import { forgetUnsaved, readUnsaved, type UnsavedWork } from './storage.ts';
import { ignore, type TaskOptions } from './tasks.ts';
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
    const onModel: FilesHandler = (...drop) => this.#take(...drop);
    dom.byId<HTMLImageElement>('logo').src = new URL('./logo.svg', import.meta.url).href;
    placeMenus(dom, signal);
    acceptFiles(dom, { onModel, onClip: (title, files) => this.#addMotion(title, files) });
    listSamples(dom, onModel);
    signal.addEventListener('abort', () => this.#rigger?.dispose());
    // A browser that refuses storage has nothing to offer.
    if (shell.autosaves) readUnsaved().then((unsaved) => this.#offerToRestore(unsaved), ignore);
  }

  get rig(): Rig | undefined {
    return this.#shown?.rig;
  }

  /** Replaces whatever is in progress. The character on show is replaced only on success. */
  openModel(title: string, files: NamedFile[]): Promise<Rig> {
    return this.#replaceRun(title, (options) => this.#open(sortDrop(files), options));
  }

  export(output: OutputOptions): Promise<File> {
    if (!this.#shown) throw new Error('There is no model to export yet.');
    return this.#shown.export(output);
  }

  get #shown(): Workshop | undefined {
    return this.#workshop?.isShown ? this.#workshop : undefined;
  }

  /** Whatever the user drops or picks. */
  #take(title: string, files: Promise<NamedFile[]>, names: string[] = []): void {
    const isMotion = names.length > 0 && (names.every(isVideo) || /\.bvh$/i.test(title));
    if (isMotion || this.#shown?.awaitsEvidence) {
      this.#addMotion(title, files);
      return;
    }
    this.#replaceRun(title, async (options) => {
      await this.#open(sortDrop(await files), options).catch((error) => {
        // With no mesh, it can only be meant as a clip.
        if (error?.code !== 'NO_TRIANGLES' || !this.#shown || !/\.(glb|gltf|fbx)$/i.test(title)) throw error;
        this.#addMotion(title, files);
      });
    }).catch(ignore);
  }

  #replaceRun<Result>(title: string, job: (options: TaskOptions) => Promise<Result>): Promise<Result> {
    const { tasks, messages } = this.shell;
    tasks.cancel();
    messages.announce(`Rigging ${title}.`);
    // Three.js loads and starts while the worker is still rigging.
    import('./workshop.ts').then(({ warmUp }) => warmUp(this.shell)).catch(ignore);
    return tasks.attempt(title, job);
  }

  async #open(opening: Opening, options: TaskOptions): Promise<Rig> {
    const { messages, tasks } = this.shell;
    const { createRigger } = await import('marrow-rig');
    options.signal.throwIfAborted();
    this.#rigger ??= createRigger(this.riggerOptions());
    const { subject, warnings, isResumed } = await openSubject(this.#rigger, opening, tasks, options);
    const { character, work } = subject;
    const replaced = this.#workshop?.unsaved;
    try {
      this.#workshop ??= new (await import('./workshop.ts')).Workshop(subject, this.shell);
      await this.#workshop.adopt(subject, Boolean(opening.work ?? opening.evidence), options);
    } catch (error) {
      if (this.#workshop?.character !== character) character.dispose();
      throw error;
    }
    messages.clear('offer');
    messages.clear('idea');
    messages.showNotice('note', warnings);
    this.#offerToRestore(replaced);
    if (!isResumed && !opening.evidence && character.shapes.length > 0)
      await this.#offerToDiscover(opening.model);
    messages.announce(
      `${isResumed ? 'Resumed' : 'Rigged'} ${character.name} with ${work.rig.report.joints} joints.`,
    );
    return work.rig;
  }

  /** Clips, videos, or the poses that the guide is waiting for. */
  #addMotion(title: string, reading: Promise<NamedFile[]>): void {
    const { messages } = this.shell;
    const workshop = this.#shown;
    if (!workshop) {
      messages.showError(
        `${title} holds motion but no model. Drop a model first, and then this to play on it.`,
      );
      return;
    }
    reading.then((files) => {
      const videos = videosIn(files);
      if (videos.length > 0) workshop.fitting.takeVideos(videos);
      else if (workshop.awaitsEvidence) workshop.fitting.discover({ poses: posesIn(files) });
      else workshop.addClip(title, reading);
    }, messages.showError);
  }

  async #offerToDiscover(files: NamedFile[]): Promise<void> {
    if (!(await hasMorphAnimation(files).catch(ignore))) return;
    this.shell.messages.showNotice(
      'idea',
      ['This model has a morph animation. Marrow can find the joints that it moves, and make it a clip.'],
      [
        { label: 'Discover', run: () => this.#shown?.fitting.discover({}) },
        { label: 'Not now', run: ignore },
      ],
    );
  }

  #offerToRestore(unsaved: UnsavedWork | undefined): void {
    if (!unsaved) return;
    const { name, files, work } = unsaved;
    const restore = () =>
      this.#replaceRun(name, (options) => this.#open({ model: files, work }, options)).catch(ignore);
    const discard = () => {
      if (this.shell.autosaves && !this.#workshop?.unsaved) forgetUnsaved('any').catch(ignore);
    };
    this.shell.messages.showNotice(
      'offer',
      [`You have unsaved work on ${name}.`],
      [
        { label: 'Restore', run: restore },
        { label: 'Discard', run: discard },
      ],
    );
  }
}
