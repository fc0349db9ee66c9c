/** A humanoid's limb joints, found by the names that artists and their tools give them. */
import { Vector3 } from 'three';
import type { Joint } from '../rig.ts';

// Clearest first: "leg" is the knee only in a rig that has no better name for it.
const SPELLINGS = {
  shoulder: ['upperarm', 'armupper', 'uparm', 'shldr', 'shldrbend', 'arm', 'arm1'],
  elbow: ['elbow', 'forearm', 'forearmbend', 'lowerarm', 'armlower', 'lowarm', 'arm2'],
  wrist: ['hand', 'wrist', 'palm', 'fist'],
  hip: ['upleg', 'upperleg', 'legupper', 'thigh', 'thighbend'],
  knee: ['knee', 'lowerleg', 'leglower', 'lowleg', 'calf', 'shin', 'leg'],
  ankle: ['foot', 'ankle'],
};
const SIDES = { left: /^l(eft)?$/, right: /^r(ight)?$/ };
// What tools put around a name.
const PADDING = /^(.*[:|]|mixamorig\d*|bip\d+|j_bip|cc_base|def[-_]|[bh]_)|([._]\d+)+$/gi;

/** Keyed as "left knee". */
export type Limbs = Map<string, Vector3>;

/** Such as "left upperarm", from `mixamorig:LeftUpperArm`, `DEF-upper_arm.L.001` or `Bip01 L UpperArm`. */
function plainName(name: string): string {
  const found = name.replace(PADDING, '').match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  const words = found.map((word) => word.toLowerCase());
  const [side, pattern] =
    Object.entries(SIDES).find(([, each]) => words.some((word) => each.test(word))) ?? [];
  return `${side} ${words.filter((word) => !pattern?.test(word)).join('')}`;
}

/** Of joints with one plain name, the first counts. */
export function limbsOf(joints: Joint[]): Limbs {
  const named = new Map(joints.toReversed().map(({ name, position }) => [plainName(name), position]));
  const limbs: Limbs = new Map();
  for (const side of Object.keys(SIDES)) {
    for (const [part, spellings] of Object.entries(SPELLINGS)) {
      const position = spellings.map((spelling) => named.get(`${side} ${spelling}`)).find(Boolean);
      if (position) limbs.set(`${side} ${part}`, position);
    }
  }
  return limbs;
}

/** Many a quadruped has forearms and thighs too, but its back is level. glTF has Y up. */
export function isHumanoid(limbs: Limbs): boolean {
  const pairs = ['shoulder', 'hip', 'elbow', 'knee'].map((part) => {
    const [left, right] = [limbs.get(`left ${part}`), limbs.get(`right ${part}`)];
    return left && right && left.clone().add(right);
  });
  const [shoulders, hips] = pairs;
  if (!shoulders || !hips || pairs.includes(undefined)) return false;
  return shoulders.sub(hips).angleTo(new Vector3(0, 1, 0)) < Math.PI / 4;
}
