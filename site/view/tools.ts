import { Vector3 } from 'three';
import type { PartEditing } from '../actions/part-editing.ts';
import type { PoseEditing } from '../actions/pose-editing.ts';
import type { RigEditing } from '../actions/rig-editing.ts';
import { BrushTool } from './brush-tool.ts';
import { followPress, isMainPress } from './gestures.ts';
import { createGizmo } from './gizmo.ts';
import { type Handle, Handles } from './handles.ts';
import { JointTool } from './joint-tool.ts';
import { drawLasso } from './lasso-tool.ts';
import { pickJoint } from './picking.ts';
import { poseHandles } from './pose-handles.ts';
import type { Viewer } from './viewer.ts';

interface Editing {
  poseEditing: PoseEditing;
  rigEditing: RigEditing;
  partEditing: PartEditing;
}

/** The points that have been placed so far. */
function placedMarks({ editor, model }: Viewer): Handle[] {
  return (editor.state.placing?.points ?? []).map((point, index) => ({
    label: `Point ${index + 1}`,
    look: 'end',
    position: () => model?.toWorld(point) ?? new Vector3(),
    start: () => ({ move() {} }),
  }));
}

/** Gives each press on the view to the tool in use. What no tool takes orbits, or as a click selects. */
export function bindTools(viewer: Viewer, { poseEditing, rigEditing, partEditing }: Editing): void {
  const { editor, screen } = viewer;
  const gizmo = createGizmo(viewer, poseEditing);
  const handles = new Handles(viewer);
  const joints = new JointTool(viewer, rigEditing);
  const brush = new BrushTool(viewer, () => {
    const { mode } = editor.state;
    return mode === 'weights'
      ? rigEditing.surfaceTool
      : mode === 'parts'
        ? partEditing.surfaceTool
        : undefined;
  });

  editor.watch(
    ['rig', 'mode', 'selected', 'skeleton', 'playing', 'placing'],
    ({ mode, skeleton, playing }) => {
      const shown = skeleton && !playing ? mode : undefined;
      handles.show(
        shown === 'pose'
          ? poseHandles(viewer, poseEditing)
          : shown === 'joints'
            ? joints.handles()
            : placedMarks(viewer),
      );
    },
  );

  function onPress(press: PointerEvent): void {
    const { mode, skeleton } = editor.state;
    if (!isMainPress(press)) return;
    // A lasso may start anywhere, so Alt is the way to orbit.
    const isLasso = mode === 'parts' && partEditing.usesLasso && !press.altKey;
    if (isLasso) drawLasso(viewer, press, (vertices) => partEditing.select(vertices, !press.shiftKey));
    if (isLasso || (mode === 'joints' && joints.take(press)) || brush.take(press)) {
      press.stopImmediatePropagation();
      return;
    }
    const select = () => {
      const selected = pickJoint(viewer.segments, screen, screen.pointerOf(press));
      // The gizmo's rings cross the neighbouring bones: those stay clickable, but a ring is not empty space.
      if (selected !== undefined || !gizmo.axis) editor.set({ selected });
    };
    if (skeleton) followPress(press, () => undefined, select);
  }

  // Capturing, so that it comes before the camera's controls.
  screen.canvas.addEventListener('pointerdown', onPress, { capture: true });
}
