import { invalidArgument } from '../errors.js';
import type { BoneMap, Joint, Quaternion } from '../types/rig.js';

export function isRecord(value: unknown): boolean {
  return Object.prototype.toString.call(value) === '[object Object]';
}

export function copyNumbers<List extends number[]>(list: List, length: number, what: string): List {
  const copy = Array.from(list ?? []) as List;
  if (
    copy.length === length &&
    copy.every((value) => typeof value === 'number' && Number.isFinite(Math.fround(value)))
  ) {
    return copy;
  }
  throw invalidArgument(`${what} must be ${length} finite numbers.`);
}

export function copyRotation(rotation: Quaternion, what: string): Quaternion {
  const copy = copyNumbers(rotation, 4, what);
  const length = Math.hypot(...copy);
  if (length === 0) throw invalidArgument(`${what} must not be all zero. No rotation is [0, 0, 0, 1].`);
  return copy.map((value) => value / length) as Quaternion;
}

/** Checks a caller's skeleton, and copies it. */
export function copyJoints(joints: readonly Joint[]): Joint[] {
  if (!Array.isArray(joints) || joints.length === 0)
    throw invalidArgument('joints must be a list of at least one joint.');
  return Array.from(joints, (joint, index) => {
    const { name, parent, position, rotation = [0, 0, 0, 1], deforms = true, role }: Joint = Object(joint);
    const what = `joints[${index}]`;
    if (typeof name !== 'string' || !name) throw invalidArgument(`${what} needs a name.`);
    if (!Number.isInteger(parent) || parent < -1 || parent >= index) {
      throw invalidArgument(`${what}.parent must be the index of an earlier joint, or -1.`);
    }
    return {
      name,
      parent,
      position: copyNumbers(position, 3, `${what}.position`),
      rotation: copyRotation(rotation, `${what}.rotation`),
      deforms: Boolean(deforms),
      ...(Number.isInteger(role) && { role }),
    };
  });
}

export function copyBoneMap(map: BoneMap, what: string): BoneMap {
  if (isRecord(map) && Object.values(map).every((name) => typeof name === 'string')) return { ...map };
  throw invalidArgument(`${what} must give joints' names by bone, such as {"leftUpperArm": "Bone.012"}.`);
}

export function copyRotations(rotations: Readonly<Record<string, Quaternion>>): Map<string, Quaternion> {
  if (!isRecord(rotations)) {
    throw invalidArgument("rotations must be an object of quaternions by joint's name.");
  }
  return new Map(
    Object.entries(rotations).map(([name, rotation]) => [
      name,
      copyRotation(rotation, `The rotation of ${name}`),
    ]),
  );
}

/** A quaternion for each joint, end to end. */
export function flattenRotations(joints: readonly Joint[], rotations: Map<string, Quaternion>): number[] {
  for (const name of rotations.keys()) {
    if (!joints.some((joint) => joint.name === name))
      throw invalidArgument(`The rig has no joint named ${name}.`);
  }
  return joints.flatMap((joint) => rotations.get(joint.name) ?? [0, 0, 0, 1]);
}

export function checkChoice(name: string, value: unknown, allowed: readonly unknown[]): void {
  if (value === undefined || allowed.includes(value)) return;
  throw invalidArgument(`${name} must be one of ${allowed.join(', ')}, not ${JSON.stringify(value)}.`);
}
