import type { PoseEditing } from '../actions/pose-editing.ts';
import type { RigEditing } from '../actions/rig-editing.ts';
import { BrushTool } from './brush-tool.ts';
import { followPress, isMainPress } from './gestures.ts';
import { createGizmo } from './gizmo.ts';
import { Handles } from './handles.ts';
import { JointTool } from './joint-tool.ts';
import { pickJoint } from './picking.ts';
import { poseHandles } from './pose-handles.ts';
import type { Viewer } from './viewer.ts';

/** Gives each press on the view to the tool in use. What no tool takes orbits, or as a click selects. */
export function bindTools(viewer: Viewer, poseEditing: PoseEditing, rigEditing: RigEditing): void {
  const { editor, screen } = viewer;
  const gizmo = createGizmo(viewer, poseEditing);
  const handles = new Handles(viewer);
  const joints = new JointTool(viewer, rigEditing);
  const brush = new BrushTool(viewer, rigEditing);

  editor.watch(['rig', 'mode', 'selected', 'skeleton', 'playing'], ({ mode, skeleton, playing }) => {
    const shown = skeleton && !playing ? mode : undefined;
    handles.show(
      shown === 'pose' ? poseHandles(viewer, poseEditing) : shown === 'joints' ? joints.handles() : [],
    );
  });

  function onPress(press: PointerEvent): void {
    const { mode, skeleton } = editor.state;
    if (!isMainPress(press)) return;
    if ((mode === 'joints' && joints.take(press)) || (mode === 'weights' && brush.take(press))) {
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
