import type { NamedFile, OutputOptions, Rig, Rigger, RiggerOptions } from 'marrow-rig';
import { type OpenRequest, openWithRig } from './actions/open.ts';
import { hasMorphAnimation, isVideo, posesIn, sortDrop, videosIn } from './actions/sort-files.ts';
import type { EditorApp } from './editor-app.ts';
import { forgetUnsaved, readUnsaved, type UnsavedWork } from './persistence/indexed-db.ts';
import { readShelf } from './persistence/shelf.ts';
import type { Shell } from './shell/shell.ts';
import { ignore, type TaskOptions } from './shell/tasks.ts';
import { acceptFiles, type FilesHandler } from './ui/file-input.ts';
import { placeMenus } from './ui/menus.ts';
import { listSamples } from './ui/sample-list.ts';

/** The welcome screen: drops, pickers and the offer to restore. It loads the rest with the first model. */
export class App {
  #rigger: Rigger | undefined;
  #editorApp: EditorApp | undefined;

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

  /** Replaces whatever is in progress. The displayed character is replaced only on success. */
  openModel(title: string, files: NamedFile[]): Promise<Rig> {
    return this.#replaceRun(title, (options) => this.#open(sortDrop(files), options));
  }

  export(output: OutputOptions): Promise<File> {
    if (!this.#shown) throw new Error('There is no model to export yet.');
    return this.#shown.export(output);
  }

  get #shown(): EditorApp | undefined {
    return this.#editorApp?.isShown ? this.#editorApp : undefined;
  }

  /** Whatever the user drops or picks. */
  #take(title: string, files: Promise<NamedFile[]>, names: string[] = []): void {
    const isMotion =
      names.length > 0 && (names.every(isVideo) || names.every((name) => /\.bvh$/i.test(name)));
    if (isMotion || this.#shown?.awaitsEvidence) {
      this.#addMotion(title, files);
      return;
    }
    this.#replaceRun(title, async (options) => {
      const dropped = await files;
      await this.#open(sortDrop(dropped), options).catch((error) => {
        // With no mesh, it can only be meant as a clip.
        const mayBeClips =
          error?.code === 'NO_TRIANGLES'
            ? !/\.(obj|stl|ply)$/i.test(title)
            : error?.code === 'UNSUPPORTED_FORMAT' && dropped.some(({ name }) => /\.bvh$/i.test(name));
        if (!mayBeClips || !this.#shown) throw error;
        this.#addMotion(title, files);
      });
    }).catch(ignore);
  }

  #replaceRun<Result>(title: string, job: (options: TaskOptions) => Promise<Result>): Promise<Result> {
    const { tasks, messages } = this.shell;
    tasks.cancel();
    messages.announce(`Rigging ${title}.`);
    // Three.js loads and starts while the worker is still rigging.
    import('./editor-app.ts').then(({ warmUp }) => warmUp(this.shell)).catch(ignore);
    return tasks.attempt(title, job);
  }

  async #open(request: OpenRequest, options: TaskOptions): Promise<Rig> {
    const { messages, tasks } = this.shell;
    const { createRigger, upgradeRig } = await import('marrow-rig');
    options.signal.throwIfAborted();
    this.#rigger ??= createRigger(this.riggerOptions());
    const restored = request.work && { ...request.work, rig: upgradeRig(request.work.rig) };
    const { opened, warnings, isResumed } = await openWithRig(
      this.#rigger,
      { ...request, work: restored },
      tasks,
      this.shell.autosaves ? readShelf().catch(() => []) : Promise.resolve([]),
      options,
    );
    const { character, work } = opened;
    const replaced = request.character ? undefined : this.#editorApp?.unsaved;
    try {
      this.#editorApp ??= new (await import('./editor-app.ts')).EditorApp(opened, this.shell, (chosen) =>
        this.#chooseCharacter(chosen).catch(ignore),
      );
      await this.#editorApp.load(
        opened,
        Boolean(request.work ?? request.evidence ?? request.character),
        options,
      );
    } catch (error) {
      if (this.#editorApp?.character !== character) character.dispose();
      throw error;
    }
    messages.clear('offer');
    messages.clear('idea');
    messages.show('note', warnings);
    this.#offerToRestore(replaced);
    if (!isResumed && !request.evidence && character.shapes.length > 0)
      await this.#offerToDiscover(request.model);
    messages.announce(
      `${isResumed ? 'Resumed' : 'Rigged'} ${character.name} with ${work.rig.report.joints} joints.`,
    );
    return work.rig;
  }

  /** The work on the displayed character goes into the file that the next is opened from. */
  async #chooseCharacter(character: number): Promise<void> {
    const data = await this.export({});
    await this.#replaceRun(data.name, (options) =>
      this.#open({ model: [{ name: data.name, data }], character }, options),
    );
  }

  /** Clips, videos, or the poses that the guide is waiting for. */
  #addMotion(title: string, reading: Promise<NamedFile[]>): void {
    const { messages } = this.shell;
    const editorApp = this.#shown;
    if (!editorApp) {
      messages.showError(
        `${title} holds motion but no model. Drop a model first, and then this to play on it.`,
      );
      return;
    }
    reading.then((files) => {
      const videos = videosIn(files);
      if (videos.length > 0) editorApp.fitting.takeVideos(videos);
      else if (editorApp.awaitsEvidence) editorApp.fitting.discover({ poses: posesIn(files) });
      else editorApp.addClip(title, reading);
    }, messages.showError);
  }

  async #offerToDiscover(files: NamedFile[]): Promise<void> {
    if (!(await hasMorphAnimation(files).catch(ignore))) return;
    this.shell.messages.show(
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
      if (this.shell.autosaves && !this.#editorApp?.unsaved) forgetUnsaved('any').catch(ignore);
    };
    this.shell.messages.show(
      'offer',
      [`You have unsaved work on ${name}.`],
      [
        { label: 'Restore', run: restore },
        { label: 'Discard', run: discard },
      ],
    );
  }
}
