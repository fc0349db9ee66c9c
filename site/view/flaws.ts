import type { Rig } from 'marrow-rig';
import {
  CircleGeometry,
  Group,
  Line3,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  RingGeometry,
  Vector3,
} from 'three';
import type { Model } from './model.ts';
import { shared } from './shared-materials.ts';

const tint = (color: string, opacity: number) =>
  shared(new MeshBasicMaterial({ color, opacity, transparent: true, depthTest: false, toneMapped: false }));
const FLAW = { rim: tint('#ffc94a', 1), disc: tint('#ffc94a', 0.16) };
const CUT = { rim: tint('#5fd3a6', 0.7), disc: tint('#5fd3a6', 0.04) };
/** In world space, where the model's size is one. */
const SMALLEST_RADIUS = 0.02;

/** The joint whose bone passes nearest to a point. */
function nearestJoint({ joints }: Rig, point: Vector3): number {
  const gaps = joints.map(({ parent, position }) => {
    const line = new Line3(new Vector3(...(joints[parent]?.position ?? position)), new Vector3(...position));
    return line.distance() > 0
      ? line.closestPointToPoint(point, true, new Vector3()).distanceTo(point)
      : Infinity;
  });
  return Math.max(0, joints[gaps.indexOf(Math.min(...gaps))]?.parent ?? 0);
}

/** An amber ring around each flaw, and a green one around each cut. It faces the camera, and follows the nearest bone. */
export class FlawMarks {
  readonly root = new Group();
  readonly #marks: { ring: Object3D; bone: Object3D; offset: Vector3 }[] = [];

  /** The model must be in its bind pose. */
  constructor(model: Model) {
    const { rig } = model;
    const marks = [
      ...rig.flaws.map((mark) => ({ ...mark, ...FLAW })),
      ...rig.cuts.map((mark) => ({ ...mark, ...CUT })),
    ];
    for (const { centre, radius, rim, disc, notice } of marks) {
      const isOfBase = notice.values.kind === 'base' && model.scenery >= 0;
      const bone = model.bones[isOfBase ? model.scenery : nearestJoint(rig, new Vector3(...centre))];
      if (!bone) continue;
      const size = Math.max(radius * model.root.scale.x, SMALLEST_RADIUS);
      const ring = new Group().add(
        new Mesh(new RingGeometry(size, size + 0.004, 48), rim),
        new Mesh(new CircleGeometry(size, 48), disc),
      );
      for (const part of ring.children) {
        part.onBeforeRender = (_renderer, _scene, camera) => {
          part.matrixWorld.copy(new Matrix4().extractRotation(camera.matrixWorld).setPosition(ring.position));
        };
      }
      const offset = bone.worldToLocal(model.toWorld(centre));
      this.#marks.push({ ring, bone, offset });
      this.root.add(ring);
    }
  }

  update(): void {
    for (const { ring, bone, offset } of this.#marks) bone.localToWorld(ring.position.copy(offset));
  }

  dispose(): void {
    this.root.removeFromParent();
    this.root.traverse((part) => {
      if (part instanceof Mesh) part.geometry.dispose();
    });
  }
}
