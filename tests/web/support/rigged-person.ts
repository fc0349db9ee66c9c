import type { Character, Input, Joint, Quaternion, Rig, Rigger, Vector } from 'marrow-rig';
import { Matrix4, Quaternion as Turn, Vector3 } from 'three';
import { LIMBS, type Limb, person } from './person.js';

export const GEOMETRIC = { method: 'geometric' } as const;
export const REST = { rotations: {} };

/** Appends joints with Mixamo's names and axes. The last is a tip. */
export function addChain(
  joints: Joint[],
  parent: number,
  names: string[],
  points: Vector[],
  facing: Vector,
): void {
  const rotation = new Turn();
  for (const [place, name] of names.entries()) {
    const [position, next] = [points[place] as Vector, points[place + 1]];
    if (next) {
      const y = new Vector3(...next).sub(new Vector3(...position)).normalize();
      const x = y
        .clone()
        .cross(new Vector3(...facing))
        .normalize();
      rotation.setFromRotationMatrix(new Matrix4().makeBasis(x, y, x.clone().cross(y)));
    }
    joints.push({
      name: `mixamorig:${name}`,
      parent: place === 0 ? parent : joints.length - 1,
      position,
      rotation: rotation.toArray(),
      deforms: next !== undefined,
    });
  }
}

/** A skeleton with Mixamo's names and axes for `person`, so that a test needs no network. */
export function skeletonOf(arms: Limb = LIMBS.level): Joint[] {
  const joints: Joint[] = [];
  const trunk = [0.98, 1.15, 1.35, 1.5, 1.6, 1.8].map((y): Vector => [0, y, 0]);
  addChain(joints, -1, ['Hips', 'Spine', 'Spine2', 'Neck', 'Head', 'HeadTop_End'], trunk, [0, 0, 1]);
  for (const side of ['Left', 'Right']) {
    const onSide = (limb: Limb) => limb.map(([x, y, z]): Vector => [side === 'Left' ? x : -x, y, z]);
    const named = (names: string[]) => names.map((name) => side + name);
    addChain(joints, 2, named(['Arm', 'ForeArm', 'Hand', 'Hand_End']), onSide(arms), [0, -1, 0]);
    addChain(joints, 0, named(['UpLeg', 'Leg', 'Foot', 'Toe_End']), onSide(LIMBS.standing), [0, 0.01, 1]);
  }
  return joints;
}

export interface RiggedPerson {
  character: Character;
  rig: Rig;
}

export async function openPerson(
  rigger: Rigger,
  input: Input = person(),
  joints = skeletonOf(),
): Promise<RiggedPerson> {
  const character = await rigger.open(input);
  return { character, rig: await character.reweight(joints, GEOMETRIC) };
}

export function turn(axis: Vector, degrees: number): Quaternion {
  return new Turn().setFromAxisAngle(new Vector3(...axis), (degrees * Math.PI) / 180).toArray();
}

export function weightOn(
  { joints, influences, skinIndices, skinWeights }: Rig,
  vertex: number,
  name: string,
): number {
  const slots = Array.from({ length: influences }, (_, slot) => vertex * influences + slot);
  const isNamed = (slot: number) => joints[skinIndices[slot] as number]?.name === name;
  return slots.filter(isNamed).reduce((sum, slot) => sum + Number(skinWeights[slot]), 0);
}

export function largestGap(a: ArrayLike<number>, b: ArrayLike<number>): number {
  if (a.length !== b.length) return Number.POSITIVE_INFINITY;
  return Array.from(a).reduce((most, value, at) => Math.max(most, Math.abs(value - Number(b[at]))), 0);
}
