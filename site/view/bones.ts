import type { Rig } from 'marrow-rig';
import {
  BackSide,
  type BufferGeometry,
  Color,
  Group,
  InstancedMesh,
  LatheGeometry,
  MathUtils,
  Matrix4,
  MeshBasicMaterial,
  MeshMatcapMaterial,
  Quaternion,
  SphereGeometry,
  Vector2,
  Vector3,
} from 'three';
import { childrenOf, tipsOf } from '../store/hierarchy.ts';
import { shared } from './shared-materials.ts';

// Brighter than white, because the material's shading only darkens.
const IVORY = new Color('#fff4e4').multiplyScalar(1.4);
const SELECTED = new Color('#35e0ff');
const GRIP = new Color('#ff6a4d').multiplyScalar(1.4);
const OUTLINE = 1.3;
const ALONG = new Vector3(0, 1, 0);

/** A bone as drawn: from the joint that turns it to one of that joint's children, in world space. */
export interface Segment {
  joint: number;
  head: Vector3;
  tail: Vector3;
}

// Shared, so that the overlay of an edited skeleton compiles no shader.
const SURFACES = {
  shaft: shared(new MeshMatcapMaterial({ flatShading: true, toneMapped: false })),
  ball: shared(new MeshMatcapMaterial({ toneMapped: false })),
  outline: shared(new MeshBasicMaterial({ color: '#241d20', side: BackSide })),
};

/** A tapered bone from each joint to each child, and a ball on each joint. */
export class BoneOverlay {
  readonly root = new Group();
  /** One of no length for each ball, then the bones. */
  readonly segments: Segment[];
  readonly #joints: Rig['joints'];
  readonly #positions: Vector3[];
  readonly #balls: InstancedMesh;
  readonly #shafts: InstancedMesh;

  /** Joints that can be dragged get larger balls, and tips get them too. */
  constructor(
    { joints, twists }: Rig,
    private readonly areDraggable: boolean,
  ) {
    const positions = joints.map(() => new Vector3());
    const segment = (joint: number, end: number) => {
      const [head, tail] = [positions[joint], positions[end]];
      return head && tail ? [{ joint, head, tail }] : [];
    };
    const hidden = areDraggable ? new Set() : tipsOf(joints);
    const balls = joints.flatMap((_, joint) => (hidden.has(joint) ? [] : segment(joint, joint)));
    // A twist bone lies inside its limb's shaft.
    const isTwist = (end: number) => twists.some(({ joint }) => joint === end);
    const shafts = childrenOf(joints).flatMap((ends, joint) =>
      ends.flatMap((end) => (isTwist(end) ? [] : segment(joint, end))),
    );
    this.#joints = joints;
    this.#positions = positions;
    this.segments = [...balls, ...shafts];

    const octahedron = new LatheGeometry([new Vector2(0, 0), new Vector2(1, 0.18), new Vector2(0, 1)], 4);
    this.#shafts = this.#addInstances(octahedron, shafts.length, true);
    this.#balls = this.#addInstances(new SphereGeometry(1, 12, 8), balls.length, false);
  }

  update(positionOf: (joint: number) => Vector3, selected: number | undefined): void {
    for (const [joint, position] of this.#positions.entries()) position.copy(positionOf(joint));
    const ballRadius = this.areDraggable ? 0.01 : this.#balls.count > 60 ? 0.004 : 0.0055;
    // Full-sized balls would bury a finger's bones.
    const reach = new Map<number, number>();
    for (const { joint, head, tail } of this.segments)
      reach.set(joint, Math.max(reach.get(joint) ?? 0, head.distanceTo(tail)));
    for (const [joint, { parent }] of this.#joints.entries())
      if (!reach.get(joint)) reach.set(joint, (reach.get(parent) ?? 0) / 2);
    for (const [index, { joint, head, tail }] of this.segments.entries()) {
      const span = tail.clone().sub(head);
      const length = span.length();
      const width = MathUtils.clamp(length * 0.11, 0.0015, 0.0105);
      const isBall = index < this.#balls.count;
      const radius = MathUtils.clamp(
        (this.areDraggable ? 0.2 : 0.14) * (reach.get(joint) ?? 0),
        0.002,
        ballRadius,
      );
      const scale = isBall ? new Vector3().setScalar(radius) : new Vector3(width, length, width);
      const rotation =
        length > 0 ? new Quaternion().setFromUnitVectors(ALONG, span.normalize()) : new Quaternion();
      const [mesh, slot] = isBall ? [this.#balls, index] : [this.#shafts, index - this.#balls.count];
      mesh.setMatrixAt(slot, new Matrix4().compose(head, rotation, scale));
      mesh.setColorAt(slot, joint === selected ? SELECTED : isBall && this.areDraggable ? GRIP : IVORY);
    }
    for (const mesh of [this.#balls, this.#shafts]) {
      mesh.instanceMatrix.needsUpdate = true;
      if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
    }
  }

  dispose(): void {
    this.root.removeFromParent();
    for (const mesh of this.root.children) {
      if (mesh instanceof InstancedMesh) for (const part of [mesh, mesh.geometry]) part.dispose();
    }
  }

  /** Each instance is drawn over a larger dark copy, an outline that shows on a pale model. */
  #addInstances(geometry: BufferGeometry, count: number, isShaft: boolean): InstancedMesh {
    const mesh = new InstancedMesh(geometry, isShaft ? SURFACES.shaft : SURFACES.ball, count);
    const hull = geometry.clone().scale(OUTLINE, isShaft ? 1 : OUTLINE, OUTLINE);
    const outline = new InstancedMesh(hull, SURFACES.outline, count);
    outline.instanceMatrix = mesh.instanceMatrix;
    mesh.frustumCulled = outline.frustumCulled = false;
    this.root.add(mesh, outline);
    return mesh;
  }
}
