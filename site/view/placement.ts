import type { Axis, Report } from 'marrow-rig';
import { Box3, Matrix4, type SkinnedMesh, Triangle, Vector3 } from 'three';
import type { Model } from './model.ts';
import { type Sample, sampleFigure } from './splats.ts';

/** Enough to find the bounds to a fraction of a percent, and instant on any mesh. */
const SAMPLED_TRIANGLES = 10_000;
/** The share of the surface that may lie far out on each side without counting as the body. */
const STRAY_SHARE = 0.02;

export type Axes = Pick<Report, 'up' | 'front'>;

/**
 * Turns, scales and moves the model's root so that the body stands on the origin, Y up, facing +Z, with a longest
 * side of 1. Returns points on the body in that space.
 */
export function standOnFloor(model: Model, axes: Axes): Vector3[] {
  const { root, meshes } = model;
  root.setRotationFromMatrix(standingRotation(axes));
  root.updateMatrixWorld();

  const points = withoutSpecks(meshes.length > 0 ? sampleSurface(meshes) : sampleFigure(model));
  const bounds = new Box3().setFromPoints(points);
  const scale = 1 / (longestSide(bounds) || 1);
  const foot = bounds.getCenter(new Vector3()).setY(bounds.min.y);
  root.scale.setScalar(scale);
  root.position.copy(foot).multiplyScalar(-scale);
  root.updateMatrixWorld();
  return points.map((point) => point.sub(foot).multiplyScalar(scale));
}

/** From the model's axes to the view's. */
export function standingRotation(axes: Axes): Matrix4 {
  const [up, front] = [direction(axes.up), direction(axes.front)];
  return new Matrix4().makeBasis(up.clone().cross(front), up, front).transpose();
}

function direction(axis: Axis): Vector3 {
  return new Vector3().setComponent('xyz'.indexOf(axis.charAt(1)), axis.startsWith('-') ? -1 : 1);
}

function longestSide(box: Box3): number {
  return Math.max(...box.getSize(new Vector3()));
}

function sampleSurface(meshes: SkinnedMesh[]): Sample[] {
  const cornersOf = ({ geometry }: SkinnedMesh) =>
    (geometry.index ?? geometry.getAttribute('position')).count;
  const corners = meshes.reduce((sum, mesh) => sum + cornersOf(mesh), 0);
  const stride = 3 * Math.ceil(corners / 3 / SAMPLED_TRIANGLES);
  const samples: Sample[] = [];
  for (const mesh of meshes) {
    const corner = (at: number) =>
      mesh
        .getVertexPosition(mesh.geometry.index?.getX(at) ?? at, new Vector3())
        .applyMatrix4(mesh.matrixWorld);
    for (let at = 0; at + 2 < cornersOf(mesh); at += stride) {
      const triangle = new Triangle(corner(at), corner(at + 1), corner(at + 2));
      const area = triangle.getArea();
      if (Number.isFinite(area))
        for (const point of [triangle.a, triangle.b, triangle.c]) samples.push({ point, area });
    }
  }
  return samples;
}

/** Keeps what is within a body's length of the box that holds nearly all of the surface. */
function withoutSpecks(samples: Sample[]): Vector3[] {
  const stray = STRAY_SHARE * samples.reduce((sum, { area }) => sum + area, 0);
  const firstPastStrays = (sorted: Sample[]) => {
    let passed = 0;
    return sorted.find(({ area }) => {
      passed += area;
      return passed >= stray;
    });
  };
  const core = new Box3();
  for (const axis of ['x', 'y', 'z'] as const) {
    samples.sort((a, b) => a.point[axis] - b.point[axis]);
    core.min[axis] = firstPastStrays(samples)?.point[axis] ?? 0;
    core.max[axis] = firstPastStrays(samples.reverse())?.point[axis] ?? 0;
  }
  core.expandByScalar(longestSide(core));
  return samples.map(({ point }) => point).filter((point) => core.containsPoint(point));
}
