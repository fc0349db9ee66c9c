import { type Camera, Line3, Vector3 } from 'three';
import type { Segment } from './bones.ts';

/** Distances in CSS pixels. */
const CLICK_SLIP = 5;
const REACH = 16;
/** A joint's ball wins over the bones that meet at it. */
const BALL_BONUS = 7;

/** A press and release in one place. The browser's own click also follows an orbit. */
export function onClick(canvas: HTMLElement, handler: (event: PointerEvent) => void): void {
  let press: PointerEvent | undefined;
  canvas.addEventListener('pointerdown', (event) => {
    press = event.isPrimary && event.button === 0 ? event : undefined;
  });
  canvas.addEventListener('pointermove', ({ x, y }) => {
    if (press && Math.hypot(x - press.x, y - press.y) > CLICK_SLIP) press = undefined;
  });
  canvas.addEventListener('pointerup', (event) => press && handler(event), { capture: true });
}

/** Measured on the screen, not by a ray, so that a thin bone is as easy to hit as a thick one. */
export function pickJoint(segments: Segment[], camera: Camera, canvas: HTMLElement, event: PointerEvent) {
  const pointer = new Vector3(event.offsetX, event.offsetY, 0);
  const onScreen = (point: Vector3) => {
    const { x, y, z } = point.clone().project(camera);
    const behind = Math.abs(z) > 1;
    return new Vector3(
      ((1 + x) * canvas.clientWidth) / 2,
      ((1 - y) * canvas.clientHeight) / 2,
      behind ? Number.NaN : 0,
    );
  };
  let best: { joint?: number; distance: number } = { distance: REACH };
  for (const { joint, head, tail } of segments) {
    const distance =
      head === tail
        ? onScreen(head).distanceTo(pointer) - BALL_BONUS
        : new Line3(onScreen(head), onScreen(tail))
            .closestPointToPoint(pointer, true, new Vector3())
            .distanceTo(pointer);
    if (distance < best.distance) best = { joint, distance };
  }
  return best.joint;
}
