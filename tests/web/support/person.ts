import type { Joint, MeshInput, Vector } from 'marrow-rig';
import { CapsuleGeometry, Quaternion, Vector3 } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

/** A left limb's three joints and its end. */
export type Limb = [Vector, Vector, Vector, Vector];

// biome-ignore format: one limb a line
export const LIMBS = {
  level: [[0.19, 1.42, 0], [0.47, 1.42, -0.01], [0.73, 1.42, 0], [0.87, 1.42, 0]],
  // One tube from the shoulder past the wrist, which no skinning can keep in rigid parts.
  tube: [[0.19, 1.42, 0], [0.85, 1.42, 0], [0.86, 1.42, 0], [0.87, 1.42, 0]],
  bent: [[0.19, 1.42, 0], [0.36, 1.2, -0.03], [0.42, 1.08, 0.19], [0.45, 1.02, 0.31]],
  standing: [[0.1, 0.92, 0], [0.11, 0.5, 0.02], [0.12, 0.07, 0], [0.12, 0.05, 0.17]],
  lifted: [[0.1, 0.92, 0], [0.14, 0.65, 0.32], [0.14, 0.24, 0.2], [0.14, 0.17, 0.36]],
} satisfies Record<string, Limb>;

export function capsule(from: Vector, to: Vector, radius: number) {
  const span = new Vector3(...to).sub(new Vector3(...from));
  const turn = new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), span.clone().normalize());
  return new CapsuleGeometry(radius, span.length(), 3, 10, Math.max(8, Math.floor(22 * span.length())))
    .applyQuaternion(turn)
    .translate(
      ...span
        .multiplyScalar(0.5)
        .add(new Vector3(...from))
        .toArray(),
    );
}

export function limb(joints: Limb, side: number, radius: number) {
  const [root, middle, last, end] = joints.map(([x, y, z]) => [side * x, y, z]) as Limb;
  return [
    capsule(root, middle, radius),
    capsule(middle, last, 0.8 * radius),
    capsule(last, end, 0.65 * radius),
  ];
}

/** A person of capsules, 1.8 tall, facing +Z. Only the left leg may leave the floor. */
export function person(
  arms: Limb = LIMBS.level,
  leftLeg: Limb = LIMBS.standing,
): Required<Omit<MeshInput, 'uvs'>> {
  const body = mergeGeometries([
    capsule([0, 0.98, 0], [0, 1.36, 0], 0.135),
    capsule([-0.19, 1.42, 0], [0.19, 1.42, 0], 0.06),
    capsule([0, 1.45, 0], [0, 1.6, 0], 0.05),
    capsule([0, 1.66, 0.02], [0, 1.7, 0.01], 0.1),
    ...limb(arms, 1, 0.05),
    ...limb(arms, -1, 0.05),
    ...limb(leftLeg, 1, 0.075),
    ...limb(LIMBS.standing, -1, 0.075),
  ]);
  return { positions: body.getAttribute('position').array, indices: body.index?.array ?? [] };
}

export function positionOf(joints: Joint[], name: string): Vector3 {
  const joint = joints.find((each) => each.name.replace('mixamorig:', '') === name);
  if (!joint) throw new Error(`There is no joint ${name}.`);
  return new Vector3(...joint.position);
}
