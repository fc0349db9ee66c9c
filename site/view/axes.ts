import { Vector3 } from 'three';
import { standingRotation } from './placement.ts';
import type { Viewer } from './viewer.ts';

/** In the units of the drawing. */
const [LINE, LABEL] = [20, 30];

/** Draws the file's own axes in a corner of the view, since Up and Front are given in them. */
export function showFileAxes(viewer: Viewer): void {
  const { editor, viewport } = viewer;
  const axes = [...editor.shell.dom.byId('axes').children];
  viewport.afterDraw.push(() => {
    if (!viewer.model) return;
    const toScreen = standingRotation(editor.state.rig.report).premultiply(
      viewport.camera.matrixWorldInverse,
    );
    for (const [index, axis] of axes.entries()) {
      const { x, y, z } = new Vector3().setFromMatrixColumn(toScreen, index);
      const [line, label] = axis.children;
      line?.setAttribute('x2', String(LINE * x));
      line?.setAttribute('y2', String(-LINE * y));
      label?.setAttribute('x', String(LABEL * x));
      label?.setAttribute('y', String(-LABEL * y));
      // One that points away is fainter.
      axis.setAttribute('opacity', z < -0.1 ? '0.55' : '1');
    }
  });
}
