import type { Character } from 'marrow-rig';
import { Object3D, Vector3 } from 'three';
import { type Editor, type EditorState, shadingOf } from '../store/editor.ts';
import type { Choices, Work } from '../store/work.ts';
import { BoneOverlay, type Segment } from './bones.ts';
import { FlawMarks } from './flaws.ts';
import { createLoader, type MaterialCache } from './loader.ts';
import { Model } from './model.ts';
import { standOnFloor } from './placement.ts';
import { Screen } from './screen.ts';
import { weightColours } from './splats.ts';
import { Treadmill } from './treadmill.ts';
import type { Viewport } from './viewport.ts';
import { WeightPaint } from './weight-paint.ts';

/** Where a mesh stands. It outlasts corrections, which leave the mesh where it is. */
interface Placement {
  choices: Choices;
  home: Object3D;
  /** Points on the surface, in world space and the bind pose. */
  outline: Vector3[];
}

interface Shown {
  character: Character;
  materialCache: MaterialCache;
  placement: Placement;
  model: Model;
  flaws: FlawMarks;
}

/** Draws the exported GLB as the editor's state says. */
export class Viewer {
  readonly screen: Screen;
  readonly #load: ReturnType<typeof createLoader>;
  #shown: Shown | undefined;
  #bones: BoneOverlay | undefined;

  constructor(
    readonly viewport: Viewport,
    readonly editor: Editor,
  ) {
    const paint = new WeightPaint();
    const treadmill = new Treadmill(viewport.floorSlide);
    this.screen = new Screen(viewport);
    this.#load = createLoader(viewport.renderer, editor.shell.signal, () => viewport.recastShadow());

    editor.watch(['rig', 'mode'], () => this.#buildBones());
    editor.watch(['rig', 'frame', 'drive'], (state) => {
      if (!this.#shown) return;
      treadmill.follow(this.#shown.model, this.#shown.placement.home, state);
      this.#shown.model.setFrame(state.frame);
      viewport.recastShadow();
    });
    let wasPainted = false;
    editor.watch(['painted'], ({ painted, rig }) => {
      if (painted || wasPainted) this.model?.setWeights(painted ?? rig);
      wasPainted = painted !== undefined;
      viewport.redraw();
    });
    editor.watch(['rig', 'mode', 'selected', 'shading', 'painted', 'selection'], (state) => {
      const { selection, selected } = state;
      const shading = shadingOf(state);
      const shown = shading === 'joints' ? 'all' : selected;
      paint.show(selection ? 'selection' : shown);
      if (selection) this.model?.setSelection(selection);
      for (const splats of this.model?.splats ?? [])
        splats.tint(shading === 'material' ? undefined : weightColours(splats, shown));
      this.model?.paintWith(
        shading === 'material' && !selection ? undefined : (mesh) => paint.materialFor(mesh),
      );
      viewport.redraw();
    });
    editor.watch(['rig', 'mode', 'selected', 'shading', 'frame', 'dragged', 'skeleton'], (state) =>
      this.#overlay(state),
    );
  }

  get model(): Model | undefined {
    return this.#shown?.model;
  }

  get segments(): Segment[] {
    return this.#bones?.segments ?? [];
  }

  /** Where a joint is drawn, in world space. During a drag this is the previewed position, not the bone's. */
  positionOf(joint: number): Vector3 {
    const dragged = this.editor.state.dragged?.[joint];
    return (dragged ? this.model?.toWorld(dragged.position) : this.model?.positionOf(joint)) ?? new Vector3();
  }

  /** As `show`, for work that has changed only joints and weights. False, with no change, for any other. */
  update(character: Character, { choices, rig }: Work): boolean {
    const shown = this.#shown;
    if (shown?.character !== character || shown.placement.choices !== choices || !shown.model.takes(rig))
      return false;
    shown.model.setRig(rig);
    shown.flaws.dispose();
    shown.flaws = new FlawMarks(shown.model);
    this.viewport.overlay.add(shown.flaws.root);
    return true;
  }

  /** The caller then commits the same rig to the store, whose watchers pose and colour the model. */
  async show(glb: Uint8Array<ArrayBuffer>, character: Character, work: Work, signal?: AbortSignal) {
    const same = this.#shown?.character === character ? this.#shown : undefined;
    const materialCache = same?.materialCache ?? new Map();
    const model = new Model(await this.#load(glb, materialCache), work.rig);
    if (signal?.aborted) model.dispose(same ? 'keep' : 'dispose');
    signal?.throwIfAborted();

    const placement = same?.placement.choices === work.choices ? same.placement : placeModel(model, work);
    model.root.copy(placement.home, false).updateMatrixWorld();
    const flaws = new FlawMarks(model);
    this.clear(same ? 'keep' : 'dispose');
    this.#shown = { character, materialCache, placement, model, flaws };
    this.viewport.scene.add(model.root);
    this.viewport.overlay.add(flaws.root);
    this.#buildBones();
    // The camera stays where the user put it, unless the model now stands otherwise.
    if (!same || !standsAlike(same.placement.home, placement.home)) this.recentre();
  }

  recentre(): void {
    if (this.#shown) this.viewport.frame(this.#shown.placement.outline);
  }

  clear(materials: 'dispose' | 'keep' = 'dispose'): void {
    this.#shown?.model.dispose(materials);
    this.#shown?.flaws.dispose();
    this.#shown = undefined;
  }

  #buildBones(): void {
    this.#bones?.dispose();
    this.#bones = this.model && new BoneOverlay(this.model.rig, this.editor.state.mode === 'joints');
    if (this.#bones) this.viewport.overlay.add(this.#bones.root);
  }

  #overlay({ selected, skeleton }: EditorState): void {
    this.#bones?.update((joint) => this.positionOf(joint), selected);
    this.#shown?.flaws.update();
    this.viewport.overlay.visible = skeleton;
    this.viewport.redraw();
  }
}

function placeModel(model: Model, { choices, rig }: Work): Placement {
  const isUpright = choices.upright && !choices.keepSkeleton;
  const outline = standOnFloor(model, isUpright ? { up: '+y', front: '+z' } : rig.report);
  return { choices, outline, home: new Object3D().copy(model.root, false) };
}

/** Cuts add vertices, and so shift the sample that a placement is found from. */
function standsAlike(one: Object3D, other: Object3D): boolean {
  const gaps = [
    one.position.distanceTo(other.position),
    one.quaternion.angleTo(other.quaternion),
    Math.abs(one.scale.x / other.scale.x - 1),
  ];
  return Math.max(...gaps) < 0.02;
}
