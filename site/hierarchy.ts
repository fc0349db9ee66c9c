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
