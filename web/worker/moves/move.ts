/**
 * How a move is written: key poses in terms of the body, which the core fits to any proportions.
 * docs/moves.md explains each term.
 */
import type { Vector } from '../../api/types/rig.js';
import type { Gait, Physique } from '../../core/marrow.js';

/** Degrees: nose down, nose left, and left side up. */
type Angles = [pitch: number, yaw: number, roll: number];

/** Outward from the body's middle, so that the same numbers serve either side. */
type Place = [out: number, up: number, forward: number];

export interface Side {
  /** From the shoulder, in arm lengths and the chest's axes. */
  hand?: Place;
  /** Degrees that lift the elbow outward, turn the palm down, bend the wrist towards it, and curl the fingers. */
  elbow?: number;
  palm?: number;
  wrist?: number;
  fingers?: number;
  /** Where what the hand holds is to point, in the chest's axes. Its length, up to 1, is how firmly. */
  aim?: Place;
  /** At 1 an arm with a prop follows the move. At 0 it carries the prop as it was modelled. */
  wields?: number;
  /** From where it stands when idle, in legs. It is planted while `up` is 0. `fore` is a creature's front foot. */
  foot?: Place;
  fore?: Place;
  /** Degrees that raise the heel, turn the toes out, and take the foot round the body to the left. */
  footHeel?: number;
  footToes?: number;
  footTurn?: number;
  foreHeel?: number;
  foreTurn?: number;
  /** Degrees: a creature's arm forward, and its ear back. */
  arm?: number;
  ear?: number;
}

export interface Pose {
  left?: Side;
  right?: Side;
  both?: Side;
  /** Left, up and forward, in legs. A drop of 1 lays the body on the floor. `shoulders` is that for a forequarter. */
  hips?: Vector;
  shoulders?: number;
  pelvis?: Angles;
  chest?: Angles;
  neck?: Angles;
  gaze?: Angles;
  jaw?: number;
  /** What root motion adds: legs, and degrees to the left. */
  travel?: Vector;
  turn?: number;
  /** Each from 0 to 1: the hips keep the weight over the feet; the feet go with the body; so does the head. */
  balance?: number;
  loose?: number;
  limp?: number;
  /** At 1 the mouth is on the floor. */
  graze?: number;
  /** Degrees of a tail's wag, and of its bend to the left, up and back. */
  sway?: number;
  tail?: Vector;
  /** Wings: from folded to spread; degrees above level; and degrees of their beat. */
  spread?: number;
  wings?: number;
  flap?: number;
  /** Along the backbone: degrees at the head and at the tail, and the number of waves. */
  wave?: Vector;
  /** From 0 to 1: how far a coiled body is first made straight. */
  straighten?: number;
  /** Degrees: the front of a legless body rises, it curves to the left, it rolls over, and fins or tentacles row. */
  rear?: number;
  arch?: number;
  twist?: number;
  paddle?: number;
  /** From 0 to 1, a creature bends each of its limbs in turn. */
  flex?: number;
}

/** How a key is reached: by default smoothly. `hit` speeds up into it, and `burst` sets off fast. */
export type Easing = 'hit' | 'burst' | 'even';

/** A key holds only what it changes. Each term runs through its own keys. */
export interface Key extends Pose {
  /** Seconds, or in a loop a share of its cycle. */
  at: number;
  ease?: Easing;
}

export interface Move {
  seconds: number;
  keys: Key[];
  loops?: boolean;
  /** The second half of the loop is the first in a mirror. */
  alternates?: boolean;
  /** Places the feet, and makes it a loop that alternates unless told. */
  gait?: Partial<Gait>;
  /** How often the tail wags, the wings beat and the wave passes in the whole move. */
  cycles?: { sway?: number; flap?: number; wave?: number };
  /** The poses that a one-shot starts and ends on. By default, the idle's. */
  from?: Pose;
  to?: Pose;
  /** It is written for the right hand, and is mirrored if only the left is armed, or is empty. */
  needs?: 'armed' | 'empty';
  mirrored?: boolean;
}

/** A move, or one that depends on the body. Undefined does not suit it. */
export type Recipe = Move | ((body: Physique) => Move | undefined);

/** Lifts a foot before it moves, and stops it before it lands. */
export function step(
  side: 'left' | 'right',
  [start, end]: [number, number],
  from: Place,
  to: Place,
  foot: 'foot' | 'fore' = 'foot',
): Key[] {
  const lift = 0.07 + 0.12 * Math.hypot(to[0] - from[0], to[2] - from[2]);
  const stages = [
    [0, 0, 0],
    [0.2, 0.04, 0.6],
    [0.5, 0.5, 1],
    [0.8, 0.96, 0.6],
    [1, 1, 0],
  ] as const;
  return stages.map(([time, way, height]) => {
    const place = from.map(
      (value, axis) => value + way * (Number(to[axis]) - value) + (axis === 1 ? height * lift : 0),
    );
    return { at: start + time * (end - start), [side]: { [foot]: place } };
  });
}

/** A step that takes a foot round the body, between these degrees. */
export function stepRound(
  side: 'left' | 'right',
  [start, end]: [number, number],
  from: number,
  to: number,
  foot: 'foot' | 'fore' = 'foot',
): Key[] {
  const margin = 0.14 * (end - start);
  return [
    ...step(side, [start, end], HOME, HOME, foot),
    { at: start + margin, [side]: { [`${foot}Turn`]: from } },
    { at: end - margin, [side]: { [`${foot}Turn`]: to } },
  ];
}

export const HOME: Place = [0, 0, 0];

export const moveFor = (recipe: Recipe | undefined, body: Physique) =>
  typeof recipe === 'function' ? recipe(body) : recipe;

export const mirrorOf =
  (recipe: Recipe): Recipe =>
  (body) => {
    const move = moveFor(recipe, body);
    return move && { ...move, mirrored: true };
  };
