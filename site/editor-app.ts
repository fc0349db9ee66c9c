import type { Character, NamedFile, OutputOptions, Rig } from 'marrow-rig';
import { createMeasurer, download, makeFile } from './actions/download.ts';
import { Driving } from './actions/driving.ts';
import { KeyEditing } from './actions/key-editing.ts';
import { MotionEditing } from './actions/motion-editing.ts';
import { MotionFitting } from './actions/motion-fitting.ts';
import { Motions } from './actions/motions.ts';
import { PartEditing } from './actions/part-editing.ts';
import { Player } from './actions/player.ts';
import { PoseEditing } from './actions/pose-editing.ts';
import { createRerig, type Rerig } from './actions/rerig.ts';
import { RigController } from './actions/rig-controller.ts';
import { RigEditing } from './actions/rig-editing.ts';
import { syncFrame } from './actions/sync-frame.ts';
import { autosave } from './persistence/autosave.ts';
import { keepShelf } from './persistence/shelf.ts';
import type { Shell } from './shell/shell.ts';
import type { TaskOptions } from './shell/tasks.ts';
import { Editor, type OpenedModel } from './store/editor.ts';
import type { Work } from './store/work.ts';
import { bindChosenMotions, bindStyle } from './ui/animate-panel.ts';
import { bindBoneMaps } from './ui/bone-maps.ts';
import { bindCharacters } from './ui/characters.ts';
import { bindDownload } from './ui/download.ts';
import { bindExportMenu } from './ui/export-menu.ts';
import { bindFootage } from './ui/footage.ts';
import { bindJointList } from './ui/joint-list.ts';
import { bindJointsPanel } from './ui/joints-panel.ts';
import { bindModes } from './ui/modes.ts';
import { bindPartsPanel } from './ui/parts-panel.ts';
import { bindPlayPanel } from './ui/play-panel.ts';
import { bindPosePanel } from './ui/pose-panel.ts';
import { bindReadings } from './ui/readings.ts';
import { bindReport } from './ui/report.ts';
import { bindRigOptions } from './ui/rig-options.ts';
import { bindShapesPanel } from './ui/shapes-panel.ts';
import { bindShelf } from './ui/shelf.ts';
import { bindTimeline } from './ui/timeline.ts';
import { bindUndo } from './ui/undo.ts';
import { bindGuide } from './ui/video-guide.ts';
import { bindViewTools } from './ui/view-tools.ts';
import { bindWeightsPanel } from './ui/weights-panel.ts';
import { showFileAxes } from './view/axes.ts';
import { Preview } from './view/preview.ts';
import { drawPortrait } from './view/thumbnail.ts';
import { bindTools } from './view/tools.ts';

export { warmUp } from './view/preview.ts';
export { drawMesh } from './view/thumbnail.ts';

/** All of the editor that needs a character, put together when the first one arrives. */
export class EditorApp {
  readonly fitting: MotionFitting;
  readonly rerig: Rerig;
  readonly #controller: RigController;
  readonly #motions: Motions;
  readonly #preview: Preview;
  #emitted: Work | undefined;

  constructor(
    opened: OpenedModel,
    private readonly shell: Shell,
    { chooseCharacter, onStored }: { chooseCharacter(character: number): void; onStored(): void },
  ) {
    const editor = new Editor(opened, shell);
    const preview = new Preview(editor);
    const controller = new RigController(editor, preview);
    const player = new Player(editor);
    const motions = new Motions(controller, player);
    const [poseEditing, keyEditing, rigEditing] = [
      new PoseEditing(controller),
      new KeyEditing(editor),
      new RigEditing(controller),
    ];
    const motionEditing = new MotionEditing(editor);
    const rerig = createRerig(controller);
    const partEditing = new PartEditing(controller);
    this.rerig = rerig;
    this.#controller = controller;
    this.#motions = motions;
    this.#preview = preview;
    this.fitting = new MotionFitting(controller, player);

    shell.tasks.watchBusy((busy) => editor.set({ busy }));
    syncFrame(controller);
    if (shell.autosaves) {
      autosave(editor, onStored);
      keepShelf(editor);
      const portray = controller.latestOnly<void>(async (character) =>
        editor.set({ thumbnail: drawPortrait(editor.state.rig, await character.mesh()) }),
      );
      editor.watch(['choices'], () => portray());
    }
    if (preview.viewer) {
      bindTools(preview.viewer, { poseEditing, rigEditing, partEditing });
      showFileAxes(preview.viewer);
    }

    bindReport(editor, rerig, rigEditing);
    if (preview.viewer) bindReadings(preview.viewer, rerig);
    bindCharacters(editor, chooseCharacter);
    bindBoneMaps(controller, motions);
    bindRigOptions(editor, rerig);
    bindDownload(editor, motionEditing, () => download(controller, motions));
    bindExportMenu(
      editor,
      (output) => download(controller, motions, output),
      createMeasurer(controller, motions),
    );
    bindGuide(controller, this.fitting);
    bindFootage(editor, this.fitting);
    bindUndo(controller);
    bindModes(editor, player);
    bindShelf(controller, motions, player);
    bindChosenMotions(editor, { motionEditing, poseEditing, keyEditing });
    bindStyle(editor);
    bindPlayPanel(
      editor,
      new Driving(controller, motions),
      () => preview.viewer?.viewport.orbit.getAzimuthalAngle() ?? 0,
    );
    bindPosePanel(editor, poseEditing, keyEditing);
    bindJointsPanel(editor, rigEditing);
    bindWeightsPanel(editor);
    bindPartsPanel(editor, partEditing);
    bindShapesPanel(editor, poseEditing, rigEditing);
    bindJointList(editor);
    bindTimeline(editor, player, keyEditing);
    bindViewTools(editor);
    editor.watch(['work'], () => this.isShown && this.#emitChange());
  }

  get character(): Character {
    return this.#controller.editor.state.character;
  }

  get rig(): Rig {
    return this.#controller.editor.state.rig;
  }

  /** Whether the editor has replaced the welcome screen. */
  get isShown(): boolean {
    return this.shell.dom.byId('frame').className === 'studio';
  }

  get entry(): OpenedModel['entry'] {
    return this.#controller.editor.state.entry;
  }

  /** Work that is neither downloaded nor stored. */
  get unkept() {
    const { character, files, work, saved, stored, entry } = this.#controller.editor.state;
    return work === saved || work === stored
      ? undefined
      : { name: character.name, model: files, work, entry };
  }

  async load(opened: OpenedModel, isUnsaved: boolean, options: TaskOptions): Promise<void> {
    const { byId } = this.shell.dom;
    await this.#controller.load(opened, isUnsaved, options);
    byId('frame').className = 'studio';
    this.#emitChange();
    // On a phone the view is above the drop zone and the samples.
    byId('scroller').scrollTo(0, 0);
    if (this.#preview.viewer) this.#motions.autoplay();
  }

  async export(output: OutputOptions): Promise<File> {
    return (await makeFile(this.#controller, this.#motions, output)).file;
  }

  /** Whether a drop is meant as evidence for the displayed model. */
  get awaitsEvidence(): boolean {
    return this.#controller.editor.state.guide === 'discover';
  }

  addClip(title: string, files: Promise<NamedFile[]>, otherwise?: () => void): void {
    this.#motions.import(title, files, otherwise);
  }

  #emitChange(): void {
    const {
      character: { name },
      work,
    } = this.#controller.editor.state;
    const before = this.#emitted;
    if (work === before) return;
    this.#emitted = work;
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
