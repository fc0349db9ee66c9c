/** A move's keys, sorted into one curve for each term. */
import type { Vector } from '../../api/types/rig.js';
import type { Easing, Key, Pose } from './move.js';

export interface Knot {
  /** A share of the move. */
  phase: number;
  value: Vector;
  ease?: Easing;
}

/** By the core's names, such as `chest` and `left.hand`. */
export type Tracks = Map<string, Knot[]>;

/** A single number is the first of three. */
export function termsOf({ left, right, both, ...trunk }: Pose): Map<string, Vector> {
  const prefixed = (prefix: string, side = {}) =>
    Object.entries({ ...both, ...side }).map(([term, value]) => [prefix + term, value] as const);
  const terms = [...Object.entries(trunk), ...prefixed('left.', left), ...prefixed('right.', right)];
  return new Map(
    terms.map(([term, value]) => [term, (Array.isArray(value) ? value : [value, 0, 0]) as Vector]),
  );
}

export function tracksOf(keys: Key[], length: number): Tracks {
  const tracks: Tracks = new Map();
  for (const { at, ease, ...pose } of [...keys].sort((a, b) => a.at - b.at)) {
    for (const [term, value] of termsOf(pose)) {
      const earlier = (tracks.get(term) ?? []).filter(({ phase }) => phase < at / length);
      tracks.set(term, [...earlier, { phase: at / length, value, ease }]);
    }
  }
  return tracks;
}

const TURNED: Vector = [1, -1, -1];
const SIDEWAYS: Vector = [-1, 1, 1];
const REFLECTIONS: [RegExp, Vector][] = [
  [/^(pelvis|chest|neck|gaze)$/, TURNED],
  [/^(hips|travel|turn|tail|arch|twist)$|Turn$/, SIDEWAYS],
];

export const otherSide = (name: string) =>
  name.replace(/left|right/, (side) => (side === 'left' ? 'right' : 'left'));

export function mirrored(tracks: Tracks): Tracks {
  return new Map(
    Array.from(tracks, ([term, knots]) => {
      const [, signs = [1, 1, 1]] = REFLECTIONS.find(([pattern]) => pattern.test(term)) ?? [];
      const reflect = (value: Vector) => value.map((part, axis) => part * Number(signs[axis])) as Vector;
      return [otherSide(term), knots.map((knot) => ({ ...knot, value: reflect(knot.value) }))];
    }),
  );
}

/** The knots of a loop, so many cycles later. */
export const delayed = (knots: Knot[], cycles: number): Knot[] =>
  knots.map((knot) => ({ ...knot, phase: (knot.phase + cycles) % 1 })).sort((a, b) => a.phase - b.phase);

/** A curve through the knots that overshoots none (Fritsch and Butland 1984), level at both ends. */
function curveThrough(knots: Knot[], read: (value: Vector) => number): (phase: number) => number {
  const values = knots.map(({ value }) => read(value));
  const slopeAfter = (at: number) =>
    (Number(values[at + 1]) - Number(values[at])) / (Number(knots[at + 1]?.phase) - Number(knots[at]?.phase));
  const tangents = knots.map((_, at) => {
    const [before, after] = [slopeAfter(at - 1), slopeAfter(at)];
    return before * after > 0 ? (2 * before * after) / (before + after) : 0;
  });
  return (phase) => {
    const next = knots.findIndex((knot) => knot.phase > phase);
    const [start, end] = [knots[next - 1], knots[next]];
    if (!start || !end) return Number(values.at(next < 0 ? -1 : 0));
    const span = end.phase - start.phase;
    const t = (phase - start.phase) / span;
    const [from, to] = [Number(values[next - 1]), Number(values[next])];
    if (end.ease) return from + (to - from) * { hit: t * t, burst: t * (2 - t), even: t }[end.ease];
    const leaning = (1 - t) * Number(tangents[next - 1]) - t * Number(tangents[next]);
    return from + (to - from) * t * t * (3 - 2 * t) + span * t * (1 - t) * leaning;
  };
}

/** Three numbers for each of `frames` + 1 even times. With `onArcs` a place keeps its distance between keys. */
export function sample(knots: Knot[], frames: number, loops: boolean, onArcs: boolean): Float32Array {
  const wraps = loops && Number(knots.at(-1)?.phase) < 1;
  const laps = wraps ? [-2, -1, 0, 1, 2] : [0];
  const all = laps.flatMap((lap) => knots.map((knot) => ({ ...knot, phase: knot.phase + lap })));
  const curves = [0, 1, 2].map((axis) => curveThrough(all, (value) => Number(value[axis])));
  const distanceAt = curveThrough(all, (value) => Math.hypot(...value));
  const values = new Float32Array(3 * (frames + 1));
  for (let frame = 0; frame <= frames; frame++) {
    const value = curves.map((curve) => curve(frame / frames));
    const scale = onArcs ? distanceAt(frame / frames) / (Math.hypot(...value) || 1) : 1;
    values.set(
      value.map((part) => scale * part),
      3 * frame,
    );
  }
  return values;
}
