import type { Vector } from 'marrow-rig';
import { Vector2, Vector3 } from 'three';
import type { Stroke, SurfaceTool } from '../actions/surface-tool.ts';
import { type Drag, followArrows, followPress } from './gestures.ts';
import { moveTo } from './handles.ts';
import { pickBall } from './picking.ts';
import { mapSurface, type SurfaceMap } from './surface-map.ts';
import type { Viewer } from './viewer.ts';

/** The gap between a stroke's dabs, as a share of the brush's radius. */
const SPACING = 0.3;
/** In CSS pixels: a click this near another joint's ball selects it, and does not paint. */
const BALL_REACH = 7;

/** Gives the tool in use its points on the surface. Its cursor is a button, which the arrow keys move and Enter presses. */
export class BrushTool {
  readonly #cursor: HTMLElement;
  #pixel = new Vector2();

  constructor(
    private readonly viewer: Viewer,
    private readonly tool: () => SurfaceTool | undefined,
  ) {
    const { editor, screen, viewport } = viewer;
    const cursor = editor.shell.dom.byId('brush');
    this.#cursor = cursor;
    screen.canvas.addEventListener('pointermove', (event) => this.#moveTo(screen.pointerOf(event)));
    cursor.addEventListener('focus', () =>
      this.#moveTo(screen.pixelOf(viewer.positionOf(editor.state.selected ?? 0))),
    );
    cursor.addEventListener('click', () => this.#dab(this.#surface()?.(this.#pixel)));
    followArrows(cursor, () => {
      const from = this.#pixel;
      return { move: (shift) => this.#moveTo(from.clone().add(shift)) };
    });
    viewport.afterDraw.push(() => cursor.hidden || this.#resize());
    editor.watch(['rig', 'mode', 'selected', 'brush', 'selectTool', 'placing'], () => {
      cursor.hidden = !tool();
      this.#resize();
    });
  }

  /** Whether the press is on the surface. */
  take(press: PointerEvent): boolean {
    const { editor, screen, segments } = this.viewer;
    const pixel = screen.pointerOf(press);
    const tool = this.tool();
    const surface = tool ? this.#surface() : undefined;
    const point = surface?.(pixel);
    if (!tool || !surface || !point) return false;
    const { skeleton, mode } = editor.state;
    const ball = skeleton && mode === 'weights' ? pickBall(segments, screen, pixel, BALL_REACH) : undefined;
    const isOtherJoint = ball !== undefined && ball !== editor.state.selected;
    followPress(
      press,
      () => ('stroke' in tool ? this.#drag(tool.stroke(this.#radius), surface, pixel) : undefined),
      () => (isOtherJoint ? editor.set({ selected: ball }) : this.#dab(point)),
    );
    return true;
  }

  /** In the model's units. */
  get #radius(): number {
    return this.viewer.editor.state.brush.radius / (this.viewer.model?.root.scale.x ?? 1);
  }

  /** In pixels. */
  get #span(): number {
    const { editor, screen, viewport } = this.viewer;
    const { selected, brush } = editor.state;
    return screen.spanOf(
      brush.radius,
      selected === undefined ? viewport.orbit.target : this.viewer.positionOf(selected),
    );
  }

  #surface(): SurfaceMap | undefined {
    const { editor, viewport, model } = this.viewer;
    editor.set({ playing: false });
    return model && mapSurface(viewport, model);
  }

  #dab(point: Vector | undefined): void {
    const tool = this.tool();
    if (!point || !tool) this.viewer.editor.shell.messages.announce('The brush is not on the model.');
    else if ('tap' in tool) tool.tap(point);
    else {
      const stroke = tool.stroke(this.#radius);
      stroke.add(point);
      stroke.end?.();
    }
  }

  #drag(stroke: Stroke, surface: SurfaceMap, from: Vector2): Drag {
    const radius = this.#radius;
    const pixel = from.clone();
    let last: Vector3 | undefined;
    const dab = () => {
      const point = surface(pixel);
      if (!point || (last && last.distanceTo(new Vector3(...point)) < SPACING * radius)) return;
      last = new Vector3(...point);
      stroke.add(point);
    };
    dab();
    return {
      end: stroke.end,
      // A fast hand skips many pixels between two events.
      move(shift) {
        const to = from.clone().add(shift);
        for (let left = Math.ceil(pixel.distanceTo(to)); left > 0; left--) {
          pixel.lerp(to, 1 / left);
          dab();
        }
      },
    };
  }

  #moveTo(pixel: Vector2): void {
    this.#pixel = pixel;
    if (!this.#cursor.hidden) moveTo(this.#cursor, pixel);
  }

  #resize(): void {
    const isPoint = 'tap' in (this.tool() ?? {});
    this.#cursor.style.setProperty('--size', `${isPoint ? 14 : 2 * this.#span}px`);
  }
}
