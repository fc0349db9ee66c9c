import type { Rig } from 'marrow-rig';

function areEqual(one: ArrayLike<number> = [], other: ArrayLike<number> = []): boolean {
  if (one.length !== other.length) return false;
  for (let at = 0; at < one.length; at++) if (one[at] !== other[at]) return false;
  return true;
}

/** Whether two rigs of one model differ only in their joints and weights. */
export function haveSameMesh(one: Rig, other: Rig): boolean {
  return (
    one.basis.origin === other.basis.origin &&
    one.correctives.length + other.correctives.length === 0 &&
    areEqual(one.positions, other.positions) &&
    (['shifts', 'triangles', 'dropped'] as const).every((list) =>
      areEqual(one.meshChanges?.[list], other.meshChanges?.[list]),
    )
  );
}
