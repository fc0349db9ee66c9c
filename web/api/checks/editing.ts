/** Checks what a caller passes for posing and editing, and copies it. */

import { invalidArgument } from '../errors.js';
import { notice } from '../notices.js';
import type { Revision, SurfacePick } from '../types/editing.js';
import type { Basis, JointEdit, Part, Pose, Rig, Touch, Vector, Weights } from '../types/rig.js';
import { checkChoice, copyJoints, copyNumbers, copyRotation, copyRotations, isRecord } from './joints.js';

type Copy = (value: never, what: string) => unknown;

const MAX_STROKE_POINTS = 10_000;

export const copyPoint = (point: Vector, what: string) => copyNumbers(point, 3, what);

export function copyName(name: string, what: string): string {
  if (typeof name === 'string' && name) return name;
  throw invalidArgument(`${what} must be a name.`);
}

export function copyFlag(flag: boolean | undefined, what: string): boolean | undefined {
  checkChoice(what, flag, [true, false]);
  return flag;
}

export function listOf<Item>(items: readonly Item[], what: string): readonly Item[] {
  if (!Array.isArray(items)) throw invalidArgument(`${what} must be a list.`);
  return items;
}

export function copyList<Item>(
  list: readonly Item[],
  what: string,
  copy: (item: Item, what: string) => Item,
): Item[] {
  return Array.from(listOf(list, what), (item, index) => copy(item, `${what}[${index}]`));
}

const optional =
  (copy: Copy): Copy =>
  (value, what) =>
    value === undefined ? undefined : copy(value, what);

function within(least: number, most: number, wording = `from ${least} to ${most}`) {
  return (value: number, what: string) => {
    if (typeof value === 'number' && value >= least && value <= most) return value;
    throw invalidArgument(`${what} must be a number ${wording}.`);
  };
}

const copyRadius = within(1e-30, 1e30, 'above zero');

function copyPath(points: Vector[], what: string): Vector[] {
  if (points?.length > 0 && points.length <= MAX_STROKE_POINTS) return copyList(points, what, copyPoint);
  throw invalidArgument(`${what} must be a list of 1 to ${MAX_STROKE_POINTS} points.`);
}

function copyCentre(centre: boolean | Vector, what: string): boolean | Vector {
  if (typeof centre === 'boolean') return centre;
  const direction = copyPoint(centre, what);
  if (direction.some((value) => Math.fround(value) !== 0)) return direction;
  throw invalidArgument(`${what} must be true, false or a direction that is not all zero.`);
}

const oneOf =
  (...choices: string[]) =>
  (value: string, what: string) => {
    checkChoice(what, value ?? null, choices);
    return value;
  };

const PLACED = { position: copyPoint, mirror: copyFlag, centre: optional(copyCentre) };
const STROKE = { points: copyPath, radius: copyRadius, mirror: copyFlag, through: copyFlag };

const EDITS: Record<JointEdit['kind'], Record<string, Copy>> = {
  move: { joint: copyName, children: copyFlag, ...PLACED },
  add: { parent: copyName, name: optional(copyName), child: optional(copyName), tip: copyFlag, ...PLACED },
  delete: { joint: copyName, children: copyFlag, mirror: copyFlag },
  limb: { limb: oneOf('leg', 'arm', 'wing', 'tail'), position: copyPoint, end: copyPoint, mirror: copyFlag },
  rename: { joint: copyName, name: copyName },
  reparent: { joint: copyName, parent: copyName, mirror: copyFlag },
};

const TOUCHES: Record<Touch['kind'], Record<string, Copy>> = {
  pin: { joint: copyName, point: copyPoint, radius: optional(copyRadius), mirror: copyFlag },
  paint: { joint: copyName, strength: within(-1, 1), ...STROKE },
  smooth: { strength: within(0, 1), ...STROKE },
};

function copySelection(vertices: ArrayLike<number>, what: string): Uint32Array {
  const copy = Uint32Array.from(vertices ?? []);
  if (copy.length > 0 && copy.every((vertex, at) => vertex === vertices[at])) return copy;
  throw invalidArgument(`${what} must be a list of at least one vertex's index.`);
}

const SELECTED = { vertices: copySelection, mirror: copyFlag };
const SELECTIONS: typeof TOUCHES = {
  pin: { joint: copyName, ...SELECTED },
  paint: { joint: copyName, strength: within(-1, 1), ...SELECTED },
  smooth: { strength: within(0, 1), ...SELECTED },
};

const PART = { joint: optional(copyName), vertices: copySelection };
const PARTS = { limb: PART, prop: PART, cloth: PART, rigid: PART, scenery: PART };

function copyFields(fields: Record<string, Copy>, item: unknown, what: string) {
  const copies = Object.entries(fields).map(([key, copy]) => [
    key,
    copy(Object(item)[key] as never, `${what}.${key}`),
  ]);
  return Object.fromEntries(copies.filter(([, value]) => value !== undefined));
}

/** Copies the fields that an item's kind has. */
function byKind<Item extends { kind: string }>(kinds: Record<Item['kind'], Record<string, Copy>>) {
  return (item: Item, what: string): Item => {
    const { kind = null } = Object(item);
    checkChoice(`${what}.kind`, kind, Object.keys(kinds));
    return { kind, ...copyFields(kinds[kind as Item['kind']], item, what) };
  };
}

const copyParts = (parts: Part[], what: string) => copyList(parts, what, byKind<Part>(PARTS));

export const copyRevision = (revision: Revision): Revision =>
  copyFields(
    {
      keep: oneOf('weights', 'joints', 'body', 'parts'),
      parts: optional(copyParts),
      markers: optional(copyPath),
    },
    revision,
    'revision',
  );

export const copyPick = (pick: SurfacePick): SurfacePick =>
  copyFields(
    { points: copyPath, radius: optional(copyRadius), selected: optional(copySelection), shrink: copyFlag },
    pick,
    'pick',
  );

export const copyEdits = (edits: readonly JointEdit[]) => copyList(edits, 'edits', byKind<JointEdit>(EDITS));
export const copyTouches = (touches: readonly Touch[]) =>
  copyList(touches, 'touches', (touch, what) =>
    byKind<Touch>(Object(touch).vertices === undefined ? TOUCHES : SELECTIONS)(touch, what),
  );

export function copyPose(pose: Pose, what = 'pose'): Pose {
  const { rotations, offset, shapes }: Pose = Object(pose);
  if (!isRecord(rotations))
    throw invalidArgument(`${what} needs rotations. The bind pose is { rotations: {} }.`);
  if (shapes !== undefined && !isRecord(shapes))
    throw invalidArgument(`${what}.shapes must be an object of weights by name.`);
  const copyWeight = within(-1e3, 1e3);
  const weights = Object.entries(shapes ?? {}).map(([name, weight]) => [
    name,
    copyWeight(weight, `The weight of ${name}`),
  ]);
  return {
    rotations: Object.fromEntries(copyRotations(rotations)),
    ...(offset !== undefined && { offset: copyPoint(offset, `${what}.offset`) }),
    ...(shapes && { shapes: Object.fromEntries(weights) }),
  };
}

function areFloats(values: unknown, length: number): boolean {
  return values instanceof Float32Array && values.length === length && values.every(Number.isFinite);
}

function areWeights(
  { influences, skinIndices, skinWeights }: Weights,
  vertices: number,
  joints: number,
): boolean {
  if ((influences !== 4 && influences !== 8) || !areFloats(skinWeights, vertices * influences)) return false;
  if (!(skinIndices instanceof Uint16Array) || skinIndices.length !== skinWeights.length) return false;
  let sum = 0;
  return skinWeights.every((weight, slot) => {
    sum = (slot % influences === 0 ? 0 : sum) + weight;
    const isSummed = (slot + 1) % influences > 0 || Math.abs(sum - 1) < 1e-4;
    return weight >= 0 && isSummed && (skinIndices[slot] as number) < joints;
  });
}

/** Version 0.1.0 told a skeleton's origin with these flags, and its rigs may have been stored. */
interface OriginFlags {
  own: boolean;
  wasOwn?: boolean;
  resumed?: boolean;
  isStandard?: boolean;
}

/** A rig that an earlier Marrow returned, as this one would return it. Any other is returned as it is. */
export function upgradeRig(rig: Rig): Rig {
  if (!('own' in rig.basis)) return rig.cuts ? rig : { ...rig, cuts: [] };
  // That version also had sentences in place of notices.
  const noticeOf = (text: string) => notice('SAVED_SENTENCE', { text });
  const report = { ...rig.report, notices: rig.report.warnings.map(noticeOf) };
  const flaws = rig.flaws.map((flaw) => ({ ...flaw, notice: noticeOf(flaw.message) }));
  const { own, wasOwn = false, resumed, isStandard, ...basis } = rig.basis as Basis & OriginFlags;
  const foreign = isStandard ? 'standard-file' : 'file';
  const inFile = resumed ? 'saved-work' : foreign;
  return {
    ...rig,
    report,
    flaws,
    cuts: [],
    basis: { ...basis, origin: own || wasOwn ? inFile : 'fitted', edited: wasOwn },
  };
}

/** The core trusts a rig's sizes and indices, so one that comes from outside is checked in full. */
export function checkRig(rig: Rig, modelVertices: number): void {
  const {
    joints,
    basis,
    positions,
    touches,
    parts = [],
    correctives,
    report,
    limbs,
    flaws,
    cuts = [],
    meshChanges,
  }: Rig = Object(rig);
  const vertexCount = modelVertices + (meshChanges?.sources?.length ?? 0);
  const demand = (holds: boolean, fault: string) => {
    if (!holds) throw invalidArgument(`The rig ${fault}. Pass one that Marrow made for this model.`);
  };
  demand(
    isRecord(basis) && [report?.warnings, limbs, flaws, cuts, correctives].every(Array.isArray),
    'is incomplete',
  );
  copyJoints(joints);
  demand(
    report.warnings.every((warning) => typeof warning === 'string'),
    'is incomplete',
  );
  demand('own' in basis || Array.isArray(report.notices), 'is incomplete');
  for (const flaw of [...flaws, ...cuts]) copyPoint(flaw?.centre, "A flaw's centre");
  copyTouches(touches);
  copyParts(parts, 'parts');
  copyNumbers(basis.stance, 9, 'basis.stance');
  if (basis.armature) copyNumbers(basis.armature, 9, 'basis.armature');
  demand(areWeights(rig, vertexCount, joints.length), "has weights that do not fit the model's vertices");
  demand(!positions || areFloats(positions, 3 * vertexCount), "has positions that do not fit the model's");
  const { move } = basis;
  demand(!move === !positions, 'has lost its positions');
  if (move) {
    copyNumbers(move.placement, 16, 'basis.move.placement');
    const bones = move.pose instanceof Float64Array ? move.pose.length / 8 : Number.NaN;
    demand(bones === 0 || (Number.isInteger(bones) && areWeights(move, vertexCount, bones)), 'is incomplete');
  }
  for (const corrective of correctives) {
    const { name, joint, turn, vertices, shifts } = Object(corrective);
    copyName(name, "A corrective's name");
    copyRotation(turn, `The turn of ${name}`);
    const isInOrder = (vertex: number, at: number) => vertex < (vertices[at + 1] ?? vertexCount);
    demand(
      typeof joint === 'string' &&
        vertices instanceof Uint32Array &&
        vertices.every(isInOrder) &&
        areFloats(shifts, 3 * vertices.length),
      'has a corrective that does not fit the model',
    );
  }
}
