import type { Joint } from 'marrow-rig';

/** Each joint's children, by index. */
export function childrenOf(joints: readonly Joint[]): number[][] {
  const children = joints.map((): number[] => []);
  for (const [index, { parent }] of joints.entries()) children[parent]?.push(index);
  return children;
}

/** The joints that move nothing when turned: they have no weights and no children. */
export function tipsOf(joints: readonly Joint[]): Set<number> {
  const parents = new Set(joints.map((joint) => joint.parent));
  return new Set(joints.flatMap((joint, index) => (joint.deforms || parents.has(index) ? [] : [index])));
}

/** Mixamo's prefix would fill a row, and every joint has it. */
export function shortName(name: string): string {
  return name.replace(/^mixamorig:/, '');
}

/** Whether `joint` is `ancestor` or hangs below it. */
export function isWithin(joints: readonly Joint[], joint: number, ancestor: number): boolean {
  return joint >= 0 && (joint === ancestor || isWithin(joints, joints[joint]?.parent ?? -1, ancestor));
}
