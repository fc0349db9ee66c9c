import type { Vector } from 'marrow-rig';
import { Vector3 } from 'three';
import { selectedJoint } from '../editor.ts';
import type { Correcting } from '../state/correcting.ts';
import { shortName } from '../state/hierarchy.ts';
import { type Drag, followPress } from '../ui/gestures.ts';
import type { Handle } from './handles.ts';
import { pickBall } from './picking.ts';
import type { Viewer } from './viewer.ts';

/** In CSS pixels. */
const REACH = { touch: 22, other: 12 };

/** Drags a joint across the view. The skeleton follows at once, and the weights on release. */
export class JointTool {
  constructor(
    private readonly viewer: Viewer,
    private readonly correcting: Correcting,
  ) {}

  /** One on the selected joint, for the keyboard, and to tell it from those that it overlaps. */
  handles(): Handle[] {
    const { state } = this.viewer.editor;
    const [joint, index] = [selectedJoint(state), state.selected ?? -1];
    if (!joint) return [];
    const place = () => this.viewer.placeOf(index);
    return [
      { label: `Move ${shortName(joint.name)}`, look: 'picked', place, start: () => this.#start(index) },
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
    const { viewer, correcting } = this;
    const name = viewer.editor.state.rig.joints[joint]?.name ?? '';
    const from = viewer.placeOf(joint);
    let wanted: [position: Vector, view: Vector] | undefined;
    return {
      move(shift) {
        if (!viewer.model) return;
        const position = viewer.model.fromStudio(viewer.screen.shifted(from, shift));
        const eye = new Vector3(...viewer.model.fromStudio(viewer.studio.camera.position));
        wanted = [position, new Vector3(...position).sub(eye).normalize().toArray()];
        correcting.previewMove(name, ...wanted);
      },
      end: (how) => (how === 'done' && wanted ? correcting.move(name, ...wanted) : correcting.endPreview()),
    };
  }
}
