import { type Editor, shadingOf } from '../editor.ts';
import type { Rigged } from '../rigging.ts';
import { BoneOverlay } from './bones.ts';
import { FlawMarks } from './flaws.ts';
import { createGizmo } from './gizmo.ts';
import { createLoader } from './loader.ts';
import { Model } from './model.ts';
import { onClick, pickJoint } from './picking.ts';
import { Studio } from './studio.ts';
import { WeightPaint } from './weight-paint.ts';

/** Draws the exported GLB as the editor's state says, and turns clicks and drags into edits of that state. */
export class Viewer {
  readonly #studio: Studio;
  readonly #load: ReturnType<typeof createLoader>;
  #shown: { model: Model; bones: BoneOverlay; flaws: FlawMarks } | undefined;

  constructor(canvas: HTMLCanvasElement, editor: Editor) {
    const studio = new Studio(canvas);
    const paint = new WeightPaint();
    const gizmo = createGizmo(studio, editor, () => this.#shown?.model);
    this.#studio = studio;
    this.#load = createLoader(studio.renderer);

    editor.watch(['pose'], ({ pose }) => {
      this.#shown?.model.setPose(pose);
      studio.recastShadow();
    });
    editor.watch(['pose', 'selected', 'shading', 'skeleton'], (state) => {
      const shading = shadingOf(state);
      paint.show(shading === 'joints' ? 'all' : state.selected);
      this.#shown?.model.paintWith(shading === 'material' ? undefined : paint);
      this.#shown?.bones.update(state.selected);
      this.#shown?.flaws.update();
      studio.overlay.visible = state.skeleton;
      studio.redraw();
    });

    onClick(canvas, (event) => {
      if (!this.#shown || !editor.state.skeleton) return;
      const selected = pickJoint(this.#shown.bones.segments, studio.camera, canvas, event);
      // The gizmo's rings cross the neighbouring bones: those stay clickable, but a ring is not empty space.
      if (selected !== undefined || !gizmo.axis) editor.set({ selected });
    });
  }

  /** The caller then starts the editor on the rig's joints, which draws them. */
  async show({ glb, rig, choices }: Rigged, signal: AbortSignal): Promise<void> {
    const isUpright = choices.upright && !choices.keepSkeleton;
    const model = new Model(await this.#load(glb), rig, isUpright ? { up: '+y', front: '+z' } : rig.report);
    if (signal.aborted) model.dispose();
    signal.throwIfAborted();
    this.clear();
    const bones = new BoneOverlay(rig, model.bones);
    const flaws = new FlawMarks(rig, model);
    this.#shown = { model, bones, flaws };
    this.#studio.scene.add(model.root);
    this.#studio.overlay.add(bones.root, flaws.root);
    this.recentre();
  }

  recentre(): void {
    if (this.#shown) this.#studio.frame(this.#shown.model.outline);
  }

  clear(): void {
    this.#shown?.model.dispose();
    this.#shown?.bones.dispose();
    this.#shown?.flaws.dispose();
    this.#shown = undefined;
  }
}
