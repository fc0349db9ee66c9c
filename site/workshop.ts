import type { Character, NamedFile, OutputOptions, Rig } from 'marrow-rig';
import { Editor, type Subject } from './editor.ts';
import type { Shell } from './shell.ts';
import { Bench } from './state/bench.ts';
import { createChoose } from './state/choosing.ts';
import { Correcting } from './state/correcting.ts';
import { directFrames } from './state/director.ts';
import { Fitting } from './state/fitting.ts';
import { download, keepUnsaved, makeFile } from './state/keeping.ts';
import { Keying } from './state/keying.ts';
import { Motions } from './state/motions.ts';
import { Player } from './state/player.ts';
import { Posing } from './state/posing.ts';
import type { Work } from './state/work.ts';
import type { UnsavedWork } from './storage.ts';
import type { TaskOptions } from './tasks.ts';
import { bindAnimatePanel } from './ui/animate-panel.ts';
import { bindDownload } from './ui/download.ts';
import { bindExportMenu } from './ui/export-menu.ts';
import { bindFootage } from './ui/footage.ts';
import { bindGuide } from './ui/guide.ts';
import { bindJointList } from './ui/joint-list.ts';
import { bindJointsPanel } from './ui/joints-panel.ts';
import { bindModes } from './ui/modes.ts';
import { bindPosePanel } from './ui/pose-panel.ts';
import { bindReport } from './ui/report.ts';
import { bindRigOptions } from './ui/rig-options.ts';
import { bindShapesPanel } from './ui/shapes-panel.ts';
import { bindTimeline } from './ui/timeline.ts';
import { bindUndo } from './ui/undo.ts';
import { bindViewTools } from './ui/view-tools.ts';
import { bindWeightsPanel } from './ui/weights-panel.ts';
import { Preview } from './view/preview.ts';
import { bindTools } from './view/tools.ts';

export { warmUp } from './view/preview.ts';

/** All of the editor that needs a character, put together when the first one arrives. */
export class Workshop {
  readonly fitting: Fitting;
  readonly #bench: Bench;
  readonly #motions: Motions;
  readonly #preview: Preview;
  #told: Work | undefined;

  constructor(
    subject: Subject,
    private readonly shell: Shell,
  ) {
    const editor = new Editor(subject, shell);
    const preview = new Preview(editor);
    const bench = new Bench(editor, preview);
    const player = new Player(editor);
    const motions = new Motions(bench, player);
    const [posing, keying, correcting] = [new Posing(bench), new Keying(editor), new Correcting(bench)];
    const choose = createChoose(bench);
    this.#bench = bench;
    this.#motions = motions;
    this.#preview = preview;
    this.fitting = new Fitting(bench, player);

    shell.tasks.watchBusy((busy) => editor.set({ busy }));
    directFrames(bench);
    if (shell.autosaves) keepUnsaved(bench);
    if (preview.viewer) bindTools(preview.viewer, posing, correcting);

    bindReport(editor, choose, correcting);
    bindRigOptions(editor, choose);
    bindDownload(editor, motions, () => download(bench, motions));
    bindExportMenu(editor, (output) => download(bench, motions, output));
    bindGuide(bench, this.fitting);
    bindFootage(editor, this.fitting);
    bindUndo(bench);
    bindModes(editor, player);
    bindAnimatePanel(editor, { player, motions, posing, keying });
    bindPosePanel(editor, posing, keying);
    bindJointsPanel(editor, correcting);
    bindWeightsPanel(editor);
    bindShapesPanel(editor, posing, correcting);
    bindJointList(editor);
    bindTimeline(editor, player, keying);
    bindViewTools(editor);
    editor.watch(['work'], () => this.isShown && this.#tellHost());
  }

  get character(): Character {
    return this.#bench.editor.state.character;
  }

  get rig(): Rig {
    return this.#bench.editor.state.rig;
  }

  /** Whether a character has taken the first view's place. */
  get isShown(): boolean {
    return this.shell.dom.byId('frame').className === 'studio';
  }

  get unsaved(): UnsavedWork | undefined {
    const { character, files, work, saved } = this.#bench.editor.state;
    return work === saved ? undefined : { name: character.name, files, work };
  }

  async adopt(subject: Subject, isUnsaved: boolean, options: TaskOptions): Promise<void> {
    const { byId } = this.shell.dom;
    await this.#bench.adopt(subject, isUnsaved, options);
    byId('frame').className = 'studio';
    this.#tellHost();
    // On a phone the view is above the drop zone and the samples.
    byId('scroller').scrollTo(0, 0);
    if (this.#preview.viewer) this.#motions.greet();
  }

  async export(output: OutputOptions): Promise<File> {
    return (await makeFile(this.#bench, this.#motions, output)).file;
  }

  /** Whether a drop is meant as evidence for the model on show. */
  get awaitsEvidence(): boolean {
    return this.#bench.editor.state.guide === 'discover';
  }

  addClip(title: string, files: Promise<NamedFile[]>): void {
    this.#motions.import(title, files);
  }

  #tellHost(): void {
    const {
      character: { name },
      work,
    } = this.#bench.editor.state;
    const before = this.#told;
    if (work === before) return;
    this.#told = work;
    let copy: Rig | undefined;
    // A stroke of the brush makes many rigs, and few hosts read each.
    const detail = {
      name,
      get rig() {
        copy ??= structuredClone(work.rig);
        return copy;
      },
    };
    if (work.rig !== before?.rig) this.shell.emit('marrow-rig', detail);
    this.shell.emit('marrow-change', { name });
  }
}
