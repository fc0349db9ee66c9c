/** For any body with wings. They are highest at the start of a beat. */
import type { Physique } from '../../core/marrow.js';
import { HOME, type Move, type Recipe } from './move.js';
import { flying } from './poses.js';

/** Wings that are long for their body beat faster. */
const beatOf = ({ length, wing }: Physique) => Math.min(Math.max(0.35 + (0.3 * length) / wing, 0.5), 1.15);
const winged =
  (make: (body: Physique) => Move): Recipe =>
  (body) =>
    body.hasWings ? make(body) : undefined;

/** The body rises as the wings fall. */
// biome-ignore format: one key a line
export const fly = winged((body) => {
  const pose = flying(body);
  const height = Number(pose.shoulders) + 0.14 * body.wing;
  return {
    seconds: beatOf(body), loops: true, cycles: { flap: 1 },
    keys: [
      { at: 0, ...pose, neck: [0, 0, 0], tail: [0, 0, 0], travel: [0, 0, 0] },
      { at: 0.55, hips: [0, height, 0], shoulders: height + 0.04, neck: [8, 0, 0], tail: [0, -25, 0] },
      { at: 1, ease: 'even', travel: [0, 0, 3 * body.wing] },
    ],
  };
});

/** On still wings, banking a little each way. */
// biome-ignore format: one key a line
export const glide = winged((body) => {
  const pose = flying(body);
  const [lean = 0] = pose.pelvis ?? [];
  return {
    seconds: 3, loops: true, cycles: { flap: 2 },
    keys: [
      { at: 0, ...pose, flap: 3, wings: 6, pelvis: [lean, 0, 0], chest: [lean, 0, 0], travel: [0, 0, 0] },
      { at: 0.25, pelvis: [lean, 0, 8], chest: [lean, 0, 8], tail: [-12, 0, 0] },
      { at: 0.75, pelvis: [lean, 0, -8], chest: [lean, 0, -8], tail: [12, 0, 0] },
      { at: 1, ease: 'even', travel: [0, 0, (9 * body.wing) / beatOf(body)] },
    ],
  };
});

/** Crouches with its wings up, and leaps on the first beat into `fly`. */
// biome-ignore format: one key a line
export const takeOff = winged((body) => {
  const beat = beatOf(body);
  return {
    seconds: 3 * beat, cycles: { flap: 3 }, to: flying(body),
    keys: [
      { at: 0.7 * beat, spread: 1, wings: 45, flap: 0 },
      { at: beat, hips: [0, -0.28, -0.05], shoulders: -0.22, neck: [10, 0, 0], wings: 25, flap: 36 },
      { at: 1.22 * beat, hips: [0, 0, 0], shoulders: 0.08, neck: [-12, 0, 0], loose: 0, travel: [0, 0, 0], both: { foot: HOME, fore: HOME } },
      { at: 1.36 * beat, loose: 1, travel: [0, 0, 0.01], both: { foot: [0, 0.03, 0], fore: [0, 0.05, 0] } },
      { at: 2 * beat, hips: [0, 0.3 + 0.35 * body.wing, 0], shoulders: 0.45 + 0.35 * body.wing, wings: 10 },
      { at: 3 * beat, ease: 'hit', travel: [0, 0, 2.4 * body.wing] },
    ],
  };
});

/** From `fly`: it flares, reaches down, and folds its wings. */
// biome-ignore format: one key a line
export const alight = winged((body) => {
  const beat = beatOf(body);
  return {
    seconds: 3 * beat, cycles: { flap: 3 }, from: flying(body),
    keys: [
      { at: beat, hips: [0, 0.2 + 0.3 * body.wing, 0], shoulders: 0.35 + 0.3 * body.wing, pelvis: [-16, 0, 0], chest: [-12, 0, 0], wings: 20, flap: 36, both: { foot: [0, 0.08, 0.1], fore: [0, 0.2, 0.15], footHeel: 10, foreHeel: 20 } },
      { at: 1.6 * beat, loose: 1, pelvis: [-4, 0, 0], chest: [-3, 0, 0], wings: 30, flap: 18, both: { foot: [0, 0.02, 0], fore: [0, 0.02, 0] } },
      { at: 1.65 * beat, ease: 'burst', travel: [0, 0, 2.4 * body.wing] },
      { at: 1.75 * beat, hips: [0, 0, 0], shoulders: 0, loose: 0, both: { foot: HOME, fore: HOME, footHeel: 0, foreHeel: 0 } },
      { at: 2.05 * beat, hips: [0, -0.22, 0.04], shoulders: -0.22, neck: [14, 0, 0], spread: 1, wings: 40, flap: 0 },
    ],
  };
});
