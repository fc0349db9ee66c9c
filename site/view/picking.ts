import { Line3, type Vector2, Vector3 } from 'three';
import type { Segment } from './bones.ts';
import type { Screen } from './screen.ts';

/** Distances in CSS pixels. */
const REACH = 16;
/** A joint's ball wins over the bones that meet at it. */
const BALL_BONUS = 7;

/** Measured on the screen, not by a ray, so that a thin bone is as easy to hit as a thick one. */
export function pickJoint(segments: Segment[], screen: Screen, { x, y }: Vector2, reach = REACH) {
  const pointer = new Vector3(x, y, 0);
  const onScreen = (point: Vector3) => new Vector3(...screen.pixelOf(point));
  let best: { joint?: number; distance: number } = { distance: reach };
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

/** The joint whose ball is within `reach` pixels of the pointer. */
export function pickBall(segments: Segment[], screen: Screen, pointer: Vector2, reach: number) {
  const balls = segments.filter(({ head, tail }) => head === tail);
  return pickJoint(balls, screen, pointer, reach - BALL_BONUS);
}
