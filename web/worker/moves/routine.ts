/** Turns a written move into what the core solves, in the manner of one body. */
import type { MotionSettings } from '../../api/settings.js';
import type { Vector } from '../../api/types/rig.js';
import type { Gait, Physique, Routine } from '../../core/marrow.js';
import type { Move, Pose } from './move.js';
import { restOf, stanceOf } from './poses.js';
import { delayed, type Knot, mirrored, sample, type Tracks, termsOf, tracksOf } from './tracks.js';

type Manner = Pick<MotionSettings, 'energy' | 'stride' | 'mirror'>;

// biome-ignore format: a table
const WALK: Gait = {
  stride: 1, duty: 0.6, lift: 0.1, peak: 0.4, toeOff: 0, curl: 0, heelStrike: 0,
  heading: 0, facing: 0, narrowing: 0, ahead: 0, sideLag: 0.5, rankLag: 0,
};

/** Seconds by which each part follows the hips in a one-shot. */
const OVERLAP: Record<string, number> = {
  chest: 0.015,
  neck: 0.03,
  gaze: 0.045,
  hand: 0.025,
  aim: 0.04,
  wrist: 0.06,
  tail: 0.06,
};
/** What `energy` swings more or less widely in a loop. */
const LIVELY = /^(hips|pelvis|chest|neck|gaze|tail)$|\.(hand|arm)$/;
/** A loop with both feet down has no need of a key every 60th of a second. */
const LONG_SECONDS = 2.2;

const mapKnots = (tracks: Tracks, change: (knot: Knot, term: string) => Knot): Tracks =>
  new Map(Array.from(tracks, ([term, knots]) => [term, knots.map((knot) => change(knot, term))]));
const halfLater = (tracks: Tracks): Tracks =>
  new Map(Array.from(tracks, ([term, knots]) => [term, delayed(knots, 0.5)]));
const mix = (one: Vector, other: Vector, join: (a: number, b: number) => number) =>
  one.map((value, axis) => join(value, Number(other[axis]))) as Vector;

function withSecondHalf(tracks: Tracks): Tracks {
  const whole = new Map(tracks);
  for (const [term, knots] of halfLater(mirrored(tracks)))
    whole.set(term, delayed([...(tracks.get(term) ?? []), ...knots], 0));
  return whole;
}

/** Gives every term its first and last value. A turn keeps the last that it was given. */
function between(tracks: Tracks, rest: Pose, { from, to }: Move): Tracks {
  const [usual, first, last] = [termsOf(rest), termsOf(from ?? {}), termsOf(to ?? {})];
  const terms = new Set([usual, first, last, tracks].flatMap((each) => [...each.keys()]));
  return new Map(
    Array.from(terms, (term) => {
      const knots = (tracks.get(term) ?? []).filter(({ phase }) => phase > 0 && phase < 1);
      const end = tracks.get(term)?.at(-1);
      const own = (pose: Map<string, Vector>) => pose.get(term) ?? usual.get(term) ?? ([0, 0, 0] as Vector);
      const final = /^travel|[tT]urn$/.test(term) && end ? end.value : own(last);
      const ease = end?.phase === 1 ? end.ease : undefined;
      return [term, [{ phase: 0, value: own(first) }, ...knots, { phase: 1, value: final, ease }]];
    }),
  );
}

function withOverlap(tracks: Tracks, seconds: number): Tracks {
  return mapKnots(tracks, (knot, term) => {
    const lag = (OVERLAP[term.replace(/.*\./, '')] ?? 0) / seconds;
    return { ...knot, phase: knot.phase + lag * Math.min(1, 5 * knot.phase, 5 * (1 - knot.phase)) };
  });
}

/** A gait swings about its mean, and another loop about its first pose, which other moves adjoin. */
function withEnergy(tracks: Tracks, energy: number, heft: number, isGait: boolean): Tracks {
  return mapKnots(tracks, (knot, term) => {
    const knots = tracks.get(term) ?? [];
    if (!LIVELY.test(term)) return knot;
    const centre = (isGait ? knots : knots.slice(0, 1)).reduce<Vector>(
      (sum, { value }, _, { length }) => mix(sum, value, (a, b) => a + b / length),
      [0, 0, 0],
    );
    const value = mix(knot.value, centre, (own, mean) => mean + energy * (own - mean));
    // A heavy body rolls from foot to foot.
    const rolled: Vector = !isGait
      ? [1, 1, 1]
      : term === 'hips'
        ? [1 + heft, 1, 1]
        : term === 'chest'
          ? [1, 1, 1 + 2 * heft]
          : [1, 1, 1];
    return { ...knot, value: mix(value, rolled, (a, b) => a * b) };
  });
}

function gaitOf(
  given: Partial<Gait>,
  { heft }: Physique,
  { energy, stride }: Manner,
  isMirrored: boolean,
): Gait {
  const gait = { ...WALK, ...given };
  const side = isMirrored ? -1 : 1;
  return {
    ...gait,
    stride: gait.stride * stride * (1 - 0.15 * heft),
    lift: gait.lift * Math.sqrt(energy),
    narrowing: gait.narrowing * (1 - heft),
    heading: side * gait.heading,
    facing: side * gait.facing,
    // A gallop changes its leading leg.
    sideLag: side * gait.sideLag,
  };
}

export function routineOf(name: string, move: Move, body: Physique, manner: Manner): Routine {
  const { gait, needs, loops = gait !== undefined, alternates = gait !== undefined } = move;
  const pace = gait ? body.tempo : Math.sqrt(body.tempo) / manner.energy ** 0.25;
  const seconds = move.seconds * pace * (1 + 0.35 * body.heft);
  const isLeftHanded =
    needs === 'armed'
      ? body.leftHolds && !body.rightHolds
      : needs === 'empty' && body.rightHolds && !body.leftHolds;
  const isFlipped = Boolean(move.mirrored) !== isLeftHanded;
  // The left foot still lands first.
  const flip = (tracks: Tracks) => (gait && alternates ? halfLater(mirrored(tracks)) : mirrored(tracks));

  let tracks = tracksOf(move.keys, loops ? 1 : move.seconds);
  if (alternates) tracks = withSecondHalf(tracks);
  if (isFlipped) tracks = flip(tracks);
  if (loops) {
    const rest = tracksOf([{ at: 0, ...restOf(body) }], 1);
    tracks = withEnergy(new Map([...rest, ...tracks]), manner.energy, body.heft, gait !== undefined);
  } else {
    tracks = withOverlap(between(tracks, restOf(body), move), move.seconds);
  }
  const stance = termsOf(stanceOf(body));
  for (const term of stance.keys()) tracks.set(term, tracks.get(term) ?? [{ phase: 0, value: [0, 0, 0] }]);
  tracks = mapKnots(tracks, (knot, term) => ({
    ...knot,
    value: mix(knot.value, stance.get(term) ?? [0, 0, 0], (a, b) => a + b),
  }));
  if (manner.mirror) tracks = flip(tracks);
  for (const [wave, count] of Object.entries({ sway: gait ? 1 : Math.round(seconds / 3), ...move.cycles })) {
    const start = manner.mirror && wave !== 'flap' ? 0.5 : 0;
    tracks.set(`${wave}Phase`, [
      { phase: 0, value: [start, 0, 0] },
      { phase: 1, value: [start + count, 0, 0], ease: 'even' },
    ]);
  }

  // The count is even, so that a loop ends on a frame at 30 a second, and both feet get the same keys.
  const rate = loops && seconds > LONG_SECONDS ? 30 : 60;
  const frames = 2 * Math.max(1, Math.round((seconds * rate) / 2));
  return {
    name,
    loops,
    times: Float32Array.from({ length: frames + 1 }, (_, frame) => frame / rate),
    gait: gait && gaitOf(gait, body, manner, isFlipped !== manner.mirror),
    tracks: Object.fromEntries(
      Array.from(tracks, ([term, knots]) => [term, sample(knots, frames, loops, term.endsWith('.hand'))]),
    ),
  };
}
