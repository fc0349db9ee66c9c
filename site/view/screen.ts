import { Vector2, Vector3 } from 'three';
import type { Viewport } from './viewport.ts';

/** Converts between world space and CSS pixels from the canvas's top left. */
export class Screen {
  readonly canvas: HTMLCanvasElement;

  constructor(private readonly viewport: Viewport) {
    this.canvas = viewport.renderer.domElement;
  }

  pointerOf({ clientX, clientY }: MouseEvent): Vector2 {
    const { left, top } = this.canvas.getBoundingClientRect();
    return new Vector2(clientX - left, clientY - top);
  }

  /** Not a number for a point behind the camera. */
  pixelOf(point: Vector3): Vector2 {
    const { x, y, z } = point.clone().project(this.viewport.camera);
    const { clientWidth, clientHeight } = this.canvas;
    return new Vector2((1 + x) * clientWidth, (1 - y) * clientHeight).multiplyScalar(
      Math.abs(z) > 1 ? Number.NaN : 0.5,
    );
  }

  /** `point`, moved across the view by some pixels at its own depth. */
  shifted(point: Vector3, { x, y }: Vector2): Vector3 {
    const { camera } = this.viewport;
    const { clientWidth, clientHeight } = this.canvas;
    const shift = new Vector3((2 * x) / clientWidth, (-2 * y) / clientHeight, 0);
    return point.clone().project(camera).add(shift).unproject(camera);
  }

  /** How many pixels a length spans at the depth of `point`. */
  spanOf(length: number, point: Vector3): number {
    return length / this.shifted(point, new Vector2(1, 0)).distanceTo(point);
  }
}
