import { Box3, MathUtils, type PerspectiveCamera, Vector3 } from 'three';

/** The most of the view that the subject fills. */
const FILL = 0.8;
/** CSS pixels above it, for the toolbar. */
const HEADROOM = 48;

/** Moves the camera to a three-quarter view that just holds `points`. Returns the point it looks at. */
export function aimAt(camera: PerspectiveCamera, points: Vector3[], viewHeight: number): Vector3 {
  const bounds = new Box3().setFromPoints(points);
  const centre = bounds.getCenter(new Vector3());
  const size = bounds.getSize(new Vector3());
  // A long body reads from the side, and a flat one from above.
  const around = size.z > 1.5 * size.x ? 55 : 30;
  const above = size.y < 0.3 ? 32 : 12;
  const back = new Vector3().setFromSphericalCoords(
    1,
    MathUtils.degToRad(90 - above),
    MathUtils.degToRad(around),
  );
  camera.position.copy(centre).add(back);
  camera.lookAt(centre);

  const toView = camera.quaternion.clone().invert();
  const fill = MathUtils.clamp(1 - (2 * HEADROOM) / viewHeight, 0.5, FILL);
  const slope = fill * Math.tan(MathUtils.degToRad(camera.fov / 2));
  let distance = 0;
  for (const point of points) {
    const { x, y, z } = point.clone().sub(centre).applyQuaternion(toView);
    distance = Math.max(distance, z + Math.max(Math.abs(x) / camera.aspect, Math.abs(y)) / slope);
  }
  camera.position.copy(centre).addScaledVector(back, distance);
  return centre;
}
