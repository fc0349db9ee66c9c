import { RigError } from '../../api/errors.js';
import { MOTION_NAMES, type MotionName } from '../../api/motions.js';
import type { MotionSettings } from '../../api/settings.js';
import type { Physique, Routine } from '../../core/marrow.js';
import { CREATURE } from './creature/index.js';
import { HUMANOID } from './humanoid/index.js';
import { moveFor } from './move.js';
import { routineOf } from './routine.js';
import { otherSide } from './tracks.js';

const find = (name: MotionName, body: Physique) =>
  moveFor((body.build === 'humanoid' ? HUMANOID : CREATURE)[name], body);

/** Its own way of getting about comes first. */
export function motionsFor(body: Physique): MotionName[] {
  const ways: MotionName[] = [
    'walk',
    ...(body.build === 'serpent' ? (['slither'] as const) : []),
    'fly',
    'swim',
    'idle',
  ];
  const suited = MOTION_NAMES.filter((name) => find(name, body));
  return [...new Set([ways.find((name) => suited.includes(name)) ?? 'idle', ...suited])];
}

/** `all` stands for every move that suits the body. */
export function routinesFor(
  names: readonly (MotionName | 'all')[],
  body: Physique,
  settings: MotionSettings,
): Routine[] {
  const suited = motionsFor(body);
  const all = suited.filter((name) => name !== 'range' && (name !== 'slither' || body.build === 'serpent'));
  const wanted = names.flatMap((name) => (name === 'all' ? all : name));
  return Array.from(new Set(wanted), (name) => {
    // The mirror image of a turn to the right is still the turn to the left that its name says.
    const move = find(settings.mirror ? (otherSide(name) as MotionName) : name, body);
    if (move) return routineOf(name, move, body, settings);
    throw new RigError(
      'WRONG_BODY',
      `Its limbs do not suit the motion ${name}. Choose among ${suited.join(', ')}.`,
    );
  });
}
