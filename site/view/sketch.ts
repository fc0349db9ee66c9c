import type { Reading } from 'marrow-rig';
import { Box2, Matrix3, Matrix4, Vector2, Vector3 } from 'three';
import { MeshSurfaceSampler } from 'three/addons/math/MeshSurfaceSampler.js';
import type { Model } from './model.ts';

const POINTS = 30_000;
const MARGIN = 0.86;
const THREE_QUARTER = new Matrix3().setFromMatrix4(
  new Matrix4().makeRotationX(0.15).multiply(new Matrix4().makeRotationY(-0.55)),
);
const LIGHT = new Vector3(0.3, 0.5, 0.8).normalize();

export interface SurfacePoint {
  position: Vector3;
  normal: Vector3;
}

/** Points spread over the model by area, in model space and the bind pose. */
export function sampleSurface({ meshes, fromVertexSpace }: Model): SurfacePoint[] {
  const samplers = meshes.map((mesh) => new MeshSurfaceSampler(mesh).build());
  const areas = samplers.map(({ distribution }) => distribution?.at(-1) ?? 0);
  const whole = areas.reduce((sum, area) => sum + area, 0);
  return samplers.flatMap((sampler, index) =>
    Array.from({ length: (POINTS * (areas[index] ?? 0)) / whole }, () => {
      const point = { position: new Vector3(), normal: new Vector3() };
      sampler.sample(point.position, point.normal);
      point.position.applyMatrix4(fromVertexSpace);
      point.normal.transformDirection(fromVertexSpace);
      return point;
    }),
  );
}

/** Draws the surface standing as a reading has it, with that reading's skeleton. */
export function drawSketch(
  canvas: HTMLCanvasElement,
  surface: SurfacePoint[],
  { stance, joints }: Reading,
): void {
  const context = canvas.getContext('2d');
  if (!context) return;
  const view = new Matrix3().fromArray(stance).transpose().premultiply(THREE_QUARTER);
  const points = surface.map(({ position, normal }) => ({
    at: position.clone().applyMatrix3(view),
    light: Math.abs(normal.clone().applyMatrix3(view).dot(LIGHT)),
  }));
  const bounds = new Box2().setFromPoints(points.map(({ at }) => new Vector2(at.x, at.y)));
  const [middle, sides] = [bounds.getCenter(new Vector2()), bounds.getSize(new Vector2())];
  const scale = (MARGIN * canvas.width) / Math.max(sides.x, sides.y);
  const pixel = ({ x, y }: Vector3) =>
    [canvas.width / 2 + scale * (x - middle.x), canvas.height / 2 - scale * (y - middle.y)] as const;

  for (const { at, light } of points.sort((one, other) => one.at.z - other.at.z)) {
    context.fillStyle = `hsl(30 8% ${Math.round(30 + 50 * light)}%)`;
    context.fillRect(...pixel(at), 2, 2);
  }
  const places = joints.map(({ position }) => pixel(new Vector3(...position).applyMatrix3(view)));
  for (const [index, { parent }] of joints.entries()) {
    const [from, to] = [places[parent], places[index]];
    if (!from || !to) continue;
    context.moveTo(...from);
    context.lineTo(...to);
  }
  Object.assign(context, {
    strokeStyle: getComputedStyle(canvas).color,
    lineWidth: 3,
    lineCap: 'round',
  }).stroke();
}
