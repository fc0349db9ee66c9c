import type { Character, NamedFile, OutputOptions, Rig, RiggerOptions } from 'marrow-rig';
import { type OpenRequest, openWithRig } from './actions/open.ts';
import { hasMorphAnimation, isVideo, posesIn, sortDrop, videosIn } from './actions/sort-files.ts';
import type { EditorApp } from './editor-app.ts';
import { type Head, readRecent } from './persistence/recent.ts';
import { readShelf } from './persistence/shelf.ts';
import { RiggerHolder } from './rigger-holder.ts';
import type { Shell } from './shell/shell.ts';
import { ignore, type TaskOptions } from './shell/tasks.ts';
import { isFilesRig } from './store/work.ts';
import { acceptFiles, type FilesHandler } from './ui/file-input.ts';
import { placeMenus } from './ui/menus.ts';
import { listRecentWork } from './ui/recent-list.ts';
import { listSamples } from './ui/sample-list.ts';

/** The welcome screen: drops, pickers and recent work. It loads the rest with the first model. */
export class App {
  readonly #riggers: RiggerHolder;
  #editorApp: EditorApp | undefined;
  readonly #listRecent: () => void;

  constructor(
    private readonly shell: Shell,
    riggerOptions: () => RiggerOptions | undefined,
  ) {
    const { dom, signal } = shell;
    const onModel: FilesHandler = (...drop) => this.#take(...drop);
    dom.byId<HTMLImageElement>('logo').src = new URL('./logo.svg', import.meta.url).href;
    placeMenus(dom, signal);
    acceptFiles(dom, {
      onModel,
      onClip: (title, files) => this.#addMotion(title, files),
      onEither: (title, files) => this.#addMotion(title, files, () => this.#takeModel(title, files)),
    });
    listSamples(dom, onModel);
    this.#riggers = new RiggerHolder(shell, riggerOptions);
    this.#listRecent = shell.autosaves ? listRecentWork(shell, (head) => this.#reopen(head)) : ignore;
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
      names.length > 0 && (names.every(isVideo) || names.every((name) => /\.(bvh|gif)$/i.test(name)));
    if (isMotion || this.#shown?.awaitsEvidence) this.#addMotion(title, files);
    else this.#takeModel(title, files, true);
  }

  #reopen({ id, name }: Head): void {
    this.#replaceRun(name, async (options) => {
      const { files, work, entry } = await readRecent(id);
      return this.#open({ model: files, work, entry }, options);
    }).catch(ignore);
  }

  #takeModel(title: string, files: Promise<NamedFile[]>, mayBeMotion = false): void {
    this.#replaceRun(title, async (options) => {
      const dropped = await files;
      await this.#open(sortDrop(dropped), options).catch((error) => {
        // With no mesh, it can only be meant as a clip.
        const mayBeClips =
          error?.code === 'NO_TRIANGLES'
            ? !/\.(obj|stl|ply)$/i.test(title)
            : error?.code === 'UNSUPPORTED_FORMAT' && dropped.some(({ name }) => /\.bvh$/i.test(name));
        if (!mayBeMotion || !mayBeClips || !this.#shown) throw error;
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
    const [rigger, { upgradeRig }] = await Promise.all([this.#riggers.take(), import('marrow-rig')]);
    options.signal.throwIfAborted();
    const restored = request.work && { ...request.work, rig: upgradeRig(request.work.rig) };
    const { opened, warnings } = await openWithRig(
      rigger,
      { ...request, work: restored },
      tasks,
      {
        shelved: this.shell.autosaves ? readShelf().catch(() => []) : Promise.resolve([]),
        onOpened: (character) => this.#showMesh(character, options).catch(ignore),
      },
      options,
    );
    const { character, work, isResumed } = opened;
    const replaced = request.character ? undefined : this.#editorApp?.unkept;
    try {
      this.#editorApp ??= new (await import('./editor-app.ts')).EditorApp(opened, this.shell, {
        chooseCharacter: (chosen) => this.#chooseCharacter(chosen).catch(ignore),
        onStored: this.#listRecent,
      });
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
    if (!isResumed && isFilesRig(work.rig)) this.#offerNewRig();
    else if (!isResumed && !request.evidence && character.shapes.length > 0)
      await this.#offerToDiscover(request.model);
    messages.announce(
      `${isResumed ? 'Resumed' : isFilesRig(work.rig) ? 'Opened' : 'Rigged'} ${character.name} with ${work.rig.report.joints} joints.`,
    );
    return work.rig;
  }

  /** Beside the progress, while it is rigged. */
  async #showMesh(character: Character, { signal }: TaskOptions): Promise<void> {
    const [mesh, { drawMesh }] = await Promise.all([character.mesh(), import('./editor-app.ts')]);
    signal.throwIfAborted();
    this.shell.tasks.progress.showPicture((canvas) => drawMesh(canvas, mesh));
  }

  /** The work on the displayed character goes into the file that the next is opened from. */
  async #chooseCharacter(character: number): Promise<void> {
    const data = await this.export({});
    await this.#replaceRun(data.name, (options) =>
      this.#open({ model: [{ name: data.name, data }], character, entry: this.#shown?.entry }, options),
    );
  }

  /** Clips, videos, or the poses that the guide is waiting for. `otherwise` takes a model that has no clip. */
  #addMotion(title: string, reading: Promise<NamedFile[]>, otherwise?: () => void): void {
    const { messages } = this.shell;
    const editorApp = this.#shown;
    if (/\.gif$/i.test(title)) {
      messages.showError(`${title} is a GIF. To animate from it, save it as an MP4 or WebM video.`);
      return;
    }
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
      else editorApp.addClip(title, reading, otherwise);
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

  #offerNewRig(): void {
    this.shell.messages.show(
      'idea',
      ['This model has a rig of its own, which is kept with its clips. Marrow can fit a new one.'],
      [
        { label: 'Fit a new rig', run: () => this.#shown?.rerig({ keepSkeleton: false }) },
        { label: 'Keep it', run: ignore },
      ],
    );
  }

  /** For work that the browser has not stored, when another model takes its place. */
  #offerToRestore(unkept: EditorApp['unkept']): void {
    if (!unkept) return;
    const { name, ...request } = unkept;
    const restore = () => this.#replaceRun(name, (options) => this.#open(request, options)).catch(ignore);
    this.shell.messages.show(
      'offer',
      [`You have unsaved work on ${name}.`],
      [
        { label: 'Restore', run: restore },
        { label: 'Discard', run: ignore },
      ],
    );
  }
}
