import type { Vector } from 'marrow-rig';

/** Takes a brush's points as they come. */
export interface Stroke {
  add(point: Vector): void;
  end?(): void;
}

/** What a press on the model does. Points are in model space and the bind pose, and a radius in its units. */
export type SurfaceTool = { tap(point: Vector): void } | { stroke(radius: number): Stroke };
