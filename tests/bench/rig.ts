/** A rigged mesh as the benchmark sees it: one surface and one skeleton, at rest, in world space. */
import { Box3, type Matrix4, Vector3 } from 'three';

export interface Mesh {
  positions: Float32Array<ArrayBuffer>;
  indices: Uint32Array<ArrayBuffer>;
}

export interface Joint {
  name: string;
  /** An earlier joint, or -1. */
  parent: number;
  position: Vector3;
}

/** By joint. */
export type Weights = Map<number, number>;
/** For each joint, the move from rest. */
export type Pose = Matrix4[];

export interface Rig extends Mesh {
  joints: Joint[];
  /** By vertex. */
  weights: Weights[];
  /** From all of its clips. */
  frames: Pose[];
}

// A joint deforms if it holds this much of any vertex.
const DEFORMING = 0.05;

/** For an index that is known to be in range. */
export const at = <Item>(list: ArrayLike<Item>, index: number) => list[index] as Item;

export const vertexOf = ({ positions }: Mesh, vertex: number) =>
  new Vector3().fromArray(positions, 3 * vertex);

/** The longest side of its box. */
export const sizeOf = ({ positions }: Mesh) =>
  Math.max(...new Box3().setFromArray(positions).getSize(new Vector3()));

export function addWeight(weights: Weights, joint: number, weight: number): void {
  if (weight !== 0) weights.set(joint, (weights.get(joint) ?? 0) + weight);
}

/** Linear blend skinning. */
export function skinned(point: Vector3, weights: Weights, pose: Pose): Vector3 {
  const [sum, moved] = [new Vector3(), new Vector3()];
  for (const [joint, weight] of weights)
    sum.addScaledVector(moved.copy(point).applyMatrix4(at(pose, joint)), weight);
  return sum;
}

/** A joint that goes leaves its children and its weights to the nearest that stays above it. */
export function withJoints(rig: Rig, stays: (joint: Joint, index: number) => boolean): Rig {
  const [joints, kept, heirs]: [Joint[], number[], number[]] = [[], [], []];
  for (const [index, joint] of rig.joints.entries()) {
    const parent = heirs[joint.parent] ?? -1;
    heirs[index] = stays(joint, index) ? joints.push({ ...joint, parent }) - 1 : parent;
    if (joints.length > kept.length) kept.push(index);
  }
  const weights = rig.weights.map((old) => {
    const merged: Weights = new Map();
    for (const [joint, weight] of old) addWeight(merged, Math.max(at(heirs, joint), 0), weight);
    return merged;
  });
  return { ...rig, joints, weights, frames: rig.frames.map((pose) => kept.map((index) => at(pose, index))) };
}

/** The least subtree that holds every deforming joint. Tips and a root on the floor are thus left out. */
export function deformingPart(rig: Rig): Rig {
  const deforming = new Set<number>();
  for (const weights of rig.weights)
    for (const [joint, weight] of weights) if (weight >= DEFORMING) deforming.add(joint);
  const carried = rig.joints.map(() => 0);
  for (const start of deforming)
    for (let joint = start; joint >= 0; joint = at(rig.joints, joint).parent)
      carried[joint] = at(carried, joint) + 1;
  const top = carried.lastIndexOf(deforming.size);
  return withJoints(rig, (_, index) => at(carried, index) > 0 && index >= top);
}
