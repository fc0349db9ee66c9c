import { TransformControls } from 'three/addons/controls/TransformControls.js';
import type { Editor } from '../editor.ts';
import { AXIS_COLOURS } from '../palette.ts';
import type { Model } from './model.ts';
import type { Studio } from './studio.ts';

/** Rotation rings on the selected joint. */
export function createGizmo(
  studio: Studio,
  editor: Editor,
  model: () => Model | undefined,
): TransformControls {
  const gizmo = new TransformControls(studio.camera, studio.renderer.domElement);
  Object.assign(gizmo, { mode: 'rotate', space: 'local', size: 0.7, showE: false, showXYZE: false });
  gizmo.setColors(...AXIS_COLOURS, 'white');
  studio.overlay.add(gizmo.getHelper());

  gizmo.addEventListener('change', () => studio.redraw());
  gizmo.addEventListener('dragging-changed', ({ value }) => {
    studio.orbit.enabled = !value;
  });
  gizmo.addEventListener('objectChange', () => {
    const { selected } = editor.state;
    const angles = selected !== undefined && model()?.anglesOf(selected);
    if (angles) editor.turnSelected(angles);
  });
  editor.watch(['selected', 'skeleton'], ({ selected, skeleton }) => {
    const bone = skeleton && selected !== undefined && model()?.bones[selected];
    if (bone) gizmo.attach(bone);
    else gizmo.detach();
  });
  return gizmo;
}
