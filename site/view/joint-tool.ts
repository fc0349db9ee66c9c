import type { Vector } from 'marrow-rig';
import { Vector3 } from 'three';
import type { RigEditing } from '../actions/rig-editing.ts';
import { selectedJoint } from '../store/editor.ts';
import { shortName } from '../store/hierarchy.ts';
import { type Drag, followPress } from './gestures.ts';
import type { Handle } from './handles.ts';
import { pickBall } from './picking.ts';
import type { Viewer } from './viewer.ts';

/** In CSS pixels. */
const REACH = { touch: 22, other: 12 };

/** Drags a joint across the view. The skeleton follows at once, and the weights on release. */
export class JointTool {
  constructor(
    private readonly viewer: Viewer,
    private readonly rigEditing: RigEditing,
  ) {}

  /** One on the selected joint, for the keyboard, and to tell it from those that it overlaps. */
  handles(): Handle[] {
    const { state } = this.viewer.editor;
    const [joint, index] = [selectedJoint(state), state.selected ?? -1];
    if (!joint) return [];
    const position = () => this.viewer.positionOf(index);
    return [
      { label: `Move ${shortName(joint.name)}`, look: 'picked', position, start: () => this.#start(index) },
    ];
  }

  /** Whether the press is on a joint. */
  take(press: PointerEvent): boolean {
    const { editor, screen, segments } = this.viewer;
    const reach = press.pointerType === 'touch' ? REACH.touch : REACH.other;
    const selected = pickBall(segments, screen, screen.pointerOf(press), reach);
    if (selected === undefined || !editor.state.skeleton) return false;
    editor.set({ selected });
    followPress(press, () => this.#start(selected));
    return true;
  }

  #start(joint: number): Drag {
    const { viewer, rigEditing } = this;
    const name = viewer.editor.state.rig.joints[joint]?.name ?? '';
    const from = viewer.positionOf(joint);
    let wanted: [position: Vector, view: Vector] | undefined;
    return {
      move(shift) {
        if (!viewer.model) return;
        const position = viewer.model.fromWorld(viewer.screen.shifted(from, shift));
        const eye = new Vector3(...viewer.model.fromWorld(viewer.viewport.camera.position));
        wanted = [position, new Vector3(...position).sub(eye).normalize().toArray()];
        rigEditing.previewMove(name, ...wanted);
      },
      end: (how) => (how === 'done' && wanted ? rigEditing.move(name, ...wanted) : rigEditing.endPreview()),
    };
  }
}
