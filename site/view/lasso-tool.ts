import type { Vector2 } from 'three';
import { followPress } from './gestures.ts';
import type { Viewer } from './viewer.ts';

/** Whether a pixel is within the outline. One filled mask answers for any number of them. */
function enclosedBy(outline: string, { clientWidth: width, clientHeight: height }: HTMLElement) {
  const context = Object.assign(document.createElement('canvas'), { width, height }).getContext('2d');
  context?.fill(new Path2D(outline));
  const mask = context?.getImageData(0, 0, width, height).data ?? [];
  return ({ x, y }: Vector2) =>
    x >= 0 && x < width && Number(mask[4 * (Math.floor(y) * width + Math.floor(x)) + 3]) > 127;
}

/** Draws the loop of a drag, and then gives the vertices within it, the hidden ones too. */
export function drawLasso(
  viewer: Viewer,
  press: PointerEvent,
  onClosed: (vertices: Uint32Array) => void,
): void {
  const { editor, screen } = viewer;
  const path = editor.shell.dom.byId('lasso');
  const from = screen.pointerOf(press);
  let outline = `M${from.x} ${from.y}`;
  followPress(press, () => {
    editor.set({ playing: false });
    return {
      move({ x, y }) {
        outline += `L${from.x + x} ${from.y + y}`;
        path.setAttribute('d', `${outline}Z`);
      },
      end(how) {
        path.removeAttribute('d');
        const isEnclosed = enclosedBy(outline, screen.canvas);
        const vertices = viewer.model?.verticesWhere((point) => isEnclosed(screen.pixelOf(point)));
        if (how === 'done' && vertices) onClosed(vertices);
      },
    };
  });
}
