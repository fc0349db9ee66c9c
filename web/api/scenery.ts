import type { Joint } from './types/rig.js';

/**
 * The index of the joint that holds a scan's floor and floaters, or -1. It is a second root with no children,
 * and a pose's or a clip's offset does not move it.
 */
export function findScenery(joints: readonly Joint[]): number {
  return joints.findIndex(
    ({ name, parent }, index) =>
      index > 0 &&
      parent < 0 &&
      name.startsWith('Scenery') &&
      !joints.some((other) => other.parent === index),
  );
}
