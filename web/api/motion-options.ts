import { refuseOthers } from './checks/editing.js';
import { invalidArgument } from './errors.js';
import { checkChoice } from './options.js';
import { splitOutput } from './output-options.js';
import type { AnimateOptions, MotionName, RetargetOptions } from './types/motion.js';

export const MOTION_NAMES: readonly MotionName[] = Object.freeze([
  'idle',
  'walk',
  'run',
  'jump',
  'wave',
  'fly',
  'swim',
  'slither',
  'range',
]);

// Degrees.
const [LEAST_SPACING, MOST_SPACING] = [-45, 90];

/** The options that reach the worker. */
export interface MotionSettings {
  rootMotion: boolean;
  armSpacing: number;
  take?: string;
}

/** Spells an option's name for a message. */
type Spelling = (name: keyof AnimateOptions) => string;

export function resolveMotionOptions(options: RetargetOptions, spell: Spelling = String): MotionSettings {
  const { signal, onProgress, rootMotion = false, armSpacing = 0, take, ...others } = options;
  refuseOthers(others);
  checkChoice(spell('rootMotion'), rootMotion, [true, false]);
  if (!(typeof armSpacing === 'number' && armSpacing >= LEAST_SPACING && armSpacing <= MOST_SPACING))
    throw invalidArgument(`${spell('armSpacing')} must be from ${LEAST_SPACING} to ${MOST_SPACING} degrees.`);
  if (take !== undefined && typeof take !== 'string')
    throw invalidArgument(`${spell('take')} must be a name.`);
  return { rootMotion, armSpacing, take };
}

export function checkAnimateOptions(
  { motions = [], clip, video, without, time, ...rest }: AnimateOptions,
  spell: Spelling = String,
): void {
  if (!Array.isArray(motions)) throw invalidArgument(`${spell('motions')} must be a list of names.`);
  for (const name of motions) checkChoice(spell('motions'), name ?? null, MOTION_NAMES);
  const isPosed = rest.format === 'ply';
  if (time !== undefined && !isPosed) throw invalidArgument(`${spell('time')} is only for a posed PLY.`);
  if (time !== undefined && !(Number.isFinite(time) && time >= 0))
    throw invalidArgument(`${spell('time')} must be a number of seconds, from 0.`);
  const playsOwn = clip === undefined && video === undefined && motions.length === 0;
  if (playsOwn && !isPosed)
    throw invalidArgument(
      `Say what to play, with ${spell('motions')} or ${spell('clip')}, or ${spell('video')}.`,
    );
  if (video === undefined && without !== undefined)
    throw invalidArgument(`${spell('without')} needs ${spell('video')}.`);
  if (clip === undefined && !playsOwn && rest.take !== undefined)
    throw invalidArgument(`${spell('take')} needs ${spell('clip')}.`);
  resolveMotionOptions(splitOutput(rest, spell('for').replace(/for$/, ''))[1], spell);
}
