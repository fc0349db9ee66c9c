import { Quaternion } from 'three';
import { TransformControls } from 'three/addons/controls/TransformControls.js';
import { selectedJoint } from '../editor.ts';
import { entryOf, UNTURNED } from '../state/frames.ts';
import { poseOnShow } from '../state/poses.ts';
import type { Posing } from '../state/posing.ts';
import { AXIS_COLOURS } from './palette.ts';
import type { Viewer } from './viewer.ts';

/** Rotation rings on the selected joint. */
export function createGizmo(viewer: Viewer, posing: Posing): TransformControls {
  const { studio, editor } = viewer;
  const gizmo = new TransformControls(studio.camera, studio.renderer.domElement);
  let onTurn = () => {};
  Object.assign(gizmo, { mode: 'rotate', space: 'local', size: 0.7, showE: false, showXYZE: false });
  gizmo.setColors(...AXIS_COLOURS, 'white');
  studio.overlay.add(gizmo.getHelper());

  gizmo.addEventListener('change', () => studio.redraw());
  gizmo.addEventListener('dragging-changed', ({ value }) => {
    studio.orbit.enabled = !value;
  });
  gizmo.addEventListener('mouseDown', () => {
    const name = selectedJoint(editor.state)?.name ?? '';
    const turn = posing.turn(name);
    const bone = gizmo.object;
    const toTurn = new Quaternion(...(entryOf(poseOnShow(editor.state).rotations, name) ?? UNTURNED));
    toTurn.multiply(bone.quaternion.clone().invert());
    onTurn = () => {
      turn(toTurn.clone().multiply(bone.quaternion).toArray());
      // The rings only ask. The bone moves when the turn has been through its limits.
      viewer.model?.setFrame(editor.state.frame);
    };
  });
  gizmo.addEventListener('objectChange', () => onTurn());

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
