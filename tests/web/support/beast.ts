import type { MeshInput } from 'marrow-rig';
import type { BufferGeometry } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { capsule, type Limb, limb } from './person.js';

const leg = (z: number, knee: number): Limb => [
  [0.11, 0.62, z],
  [0.12, 0.34, z + knee],
  [0.12, 0.06, z],
  [0.12, 0.04, z + 0.09],
];

function meshOf(parts: BufferGeometry[]): Required<Omit<MeshInput, 'uvs'>> {
  const body = mergeGeometries(parts);
  return { positions: body.getAttribute('position').array, indices: body.index?.array ?? [] };
}

/** A dog of capsules, facing +Z. */
export function beast(): Required<Omit<MeshInput, 'uvs'>> {
  return meshOf([
    capsule([0, 0.68, -0.33], [0, 0.68, 0.33], 0.17),
    capsule([0, 0.72, 0.38], [0, 0.95, 0.58], 0.08),
    capsule([0, 1, 0.6], [0, 0.95, 0.78], 0.1),
    capsule([0, 0.74, -0.45], [0, 0.6, -0.95], 0.035),
    ...[1, -1].flatMap((side) => [
      ...limb(leg(0.32, -0.04), side, 0.065),
      ...limb(leg(-0.32, 0.06), side, 0.07),
    ]),
  ]);
}

/** The same on its haunches. */
export function sittingBeast(): Required<Omit<MeshInput, 'uvs'>> {
  const folded: Limb = [
    [0.14, 0.24, -0.17],
    [0.22, 0.25, 0.1],
    [0.2, 0.06, -0.1],
    [0.2, 0.05, 0.14],
  ];
  return meshOf([
    capsule([0, 0.23, -0.2], [0, 0.68, 0.27], 0.17),
    capsule([0, 0.74, 0.3], [0, 1.02, 0.42], 0.08),
    capsule([0, 1.07, 0.44], [0, 1.02, 0.62], 0.1),
    capsule([0, 0.14, -0.33], [0, 0.04, -0.85], 0.035),
    ...[1, -1].flatMap((side) => [...limb(leg(0.32, -0.04), side, 0.065), ...limb(folded, side, 0.075)]),
  ]);
}

/** A trunk with limbs in every direction, which is no body that anyone knows. */
export function tangle(): Required<Omit<MeshInput, 'uvs'>> {
  const limbs = [1, 2, 3, 4, 5].map((turn) =>
    capsule(
      [0, 0.12 * turn, 0],
      [0.6 * Math.sin(2.4 * turn), 0.36 * turn - 0.6, 0.6 * Math.cos(2.4 * turn)],
      0.07,
    ),
  );
  return meshOf([capsule([0, 0, 0], [0, 0.6, 0], 0.18), ...limbs]);
}
