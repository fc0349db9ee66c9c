import { Quaternion } from 'three';
import { TransformControls } from 'three/addons/controls/TransformControls.js';
import type { PoseEditing } from '../actions/pose-editing.ts';
import { selectedJoint } from '../store/editor.ts';
import { entryOf, IDENTITY } from '../store/frames.ts';
import { displayedPose } from '../store/poses.ts';
import { AXIS_COLOURS } from './palette.ts';
import type { Viewer } from './viewer.ts';

/** Rotation rings on the selected joint. */
export function createGizmo(viewer: Viewer, poseEditing: PoseEditing): TransformControls {
  const { viewport, editor } = viewer;
  const gizmo = new TransformControls(viewport.camera, viewport.renderer.domElement);
  let onRotate = () => {};
  Object.assign(gizmo, { mode: 'rotate', space: 'local', size: 0.7, showE: false, showXYZE: false });
  gizmo.setColors(...AXIS_COLOURS, 'white');
  viewport.overlay.add(gizmo.getHelper());

  gizmo.addEventListener('change', () => viewport.redraw());
  gizmo.addEventListener('dragging-changed', ({ value }) => {
    viewport.orbit.enabled = !value;
  });
  gizmo.addEventListener('mouseDown', () => {
    const name = selectedJoint(editor.state)?.name ?? '';
    const rotate = poseEditing.rotate(name);
    const bone = gizmo.object;
    const toPoseRotation = new Quaternion(
      ...(entryOf(displayedPose(editor.state).rotations, name) ?? IDENTITY),
    );
    toPoseRotation.multiply(bone.quaternion.clone().invert());
    onRotate = () => {
      rotate(toPoseRotation.clone().multiply(bone.quaternion).toArray());
      // Undo the gizmo's own change: the bone moves once the worker has applied the joint limits.
      viewer.model?.setFrame(editor.state.frame);
    };
  });
  gizmo.addEventListener('objectChange', () => onRotate());

  editor.watch(
    ['rig', 'mode', 'selected', 'skeleton', 'playing'],
    ({ mode, selected, skeleton, playing }) => {
      const bone = mode === 'pose' && skeleton && !playing && viewer.model?.bones[selected ?? -1];
      if (bone) gizmo.attach(bone);
      else gizmo.detach();
    },
  );
  return gizmo;
}
