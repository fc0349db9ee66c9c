import type { Character } from 'marrow-rig';
import { Object3D, Vector3 } from 'three';
import { type Editor, type EditorState, shadingOf } from '../editor.ts';
import type { Choices, Work } from '../state/work.ts';
import { BoneOverlay, type Segment } from './bones.ts';
import { FlawMarks } from './flaws.ts';
import { createLoader, type Wardrobe } from './loader.ts';
import { Model } from './model.ts';
import { standOnFloor } from './placement.ts';
import { Screen } from './screen.ts';
import { weightColours } from './splats.ts';
import type { Studio } from './studio.ts';
import { Treadmill } from './treadmill.ts';
import { WeightPaint } from './weight-paint.ts';

/** Where a mesh stands. It outlasts corrections, which leave the mesh where it is. */
interface Stand {
  choices: Choices;
  home: Object3D;
  /** Points on the surface, in the studio's space and the bind pose. */
  outline: Vector3[];
}

interface Shown {
  character: Character;
  wardrobe: Wardrobe;
  stand: Stand;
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
    readonly studio: Studio,
    readonly editor: Editor,
  ) {
    const paint = new WeightPaint();
    const treadmill = new Treadmill(studio.floorSlide);
    this.screen = new Screen(studio);
    this.#load = createLoader(studio.renderer, editor.shell.signal, () => studio.recastShadow());

    editor.watch(['rig', 'mode'], () => this.#buildBones());
    editor.watch(['rig', 'frame'], (state) => {
      if (!this.#shown) return;
      treadmill.follow(this.#shown.model, this.#shown.stand.home.position, state);
      this.#shown.model.setFrame(state.frame);
      studio.recastShadow();
    });
    editor.watch(['rig', 'mode', 'selected', 'shading'], (state) => {
      const shading = shadingOf(state);
      const shown = shading === 'joints' ? 'all' : state.selected;
      paint.show(shown);
      for (const splats of this.model?.splats ?? [])
        splats.tint(shading === 'material' ? undefined : weightColours(splats, shown));
      this.model?.paintWith(shading === 'material' ? undefined : (mesh) => paint.materialFor(mesh));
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

  /** Where a joint is drawn, in the studio. Under a drag that is ahead of its bone. */
  placeOf(joint: number): Vector3 {
    const dragged = this.editor.state.dragged?.[joint];
    return (dragged ? this.model?.toStudio(dragged.position) : this.model?.placeOf(joint)) ?? new Vector3();
  }

  /** The caller then puts the editor on the same rig, which poses and paints it. */
  async show(glb: Uint8Array<ArrayBuffer>, character: Character, work: Work, signal?: AbortSignal) {
    const same = this.#shown?.character === character ? this.#shown : undefined;
    const wardrobe = same?.wardrobe ?? new Map();
    const model = new Model(await this.#load(glb, wardrobe), work.rig);
    if (signal?.aborted) model.dispose(same ? 'stay' : 'too');
    signal?.throwIfAborted();

    const stand = same?.stand.choices === work.choices ? same.stand : standFor(model, work);
    model.root.copy(stand.home, false).updateMatrixWorld();
    const flaws = new FlawMarks(model);
    this.clear(same ? 'stay' : 'too');
    this.#shown = { character, wardrobe, stand, model, flaws };
    this.studio.scene.add(model.root);
    this.studio.overlay.add(flaws.root);
    this.#buildBones();
    if (stand !== same?.stand) this.recentre();
  }

  recentre(): void {
    if (this.#shown) this.studio.frame(this.#shown.stand.outline);
  }

  clear(materials: 'too' | 'stay' = 'too'): void {
    this.#shown?.model.dispose(materials);
    this.#shown?.flaws.dispose();
    this.#shown = undefined;
  }

  #buildBones(): void {
    this.#bones?.dispose();
    this.#bones = this.model && new BoneOverlay(this.model.rig, this.editor.state.mode === 'joints');
    if (this.#bones) this.studio.overlay.add(this.#bones.root);
  }

  #overlay({ selected, skeleton }: EditorState): void {
    this.#bones?.update((joint) => this.placeOf(joint), selected);
    this.#shown?.flaws.update();
    this.studio.overlay.visible = skeleton;
    this.studio.redraw();
  }
}

function standFor(model: Model, { choices, rig }: Work): Stand {
  const isUpright = choices.upright && !choices.keepSkeleton;
  const outline = standOnFloor(model, isUpright ? { up: '+y', front: '+z' } : rig.report);
  return { choices, outline, home: new Object3D().copy(model.root, false) };
}
