import { invalidArgument } from './errors.js';
import type { Axis, RigOptions, Vector } from './types.js';

export const RIG_DEFAULTS = Object.freeze({ body: 'auto', influences: 4, method: 'auto', seed: 0 } as const);

export const AXES: Readonly<Record<Axis, Vector>> = {
  '+x': [1, 0, 0],
  '-x': [-1, 0, 0],
  '+y': [0, 1, 0],
  '-y': [0, -1, 0],
  '+z': [0, 0, 1],
  '-z': [0, 0, -1],
};

const CHOICES: Record<string, readonly unknown[]> = {
  body: ['auto', 'humanoid', 'creature'],
  up: Object.keys(AXES),
  front: Object.keys(AXES),
  influences: [4, 8],
  method: ['auto', 'geometric'],
};

/** The options that reach the worker. */
export type Settings = Pick<RigOptions, 'up' | 'front'> & Required<Pick<RigOptions, 'body' | 'influences'>>;

/** Checks options and fills in the defaults. `prefix` goes before an option's name in a message. */
export function resolveOptions(options: RigOptions, prefix = ''): Settings {
  const { signal, onProgress, seed = RIG_DEFAULTS.seed, ...choices } = options;
  for (const [name, value] of Object.entries(choices)) {
    if (value === undefined) continue;
    const allowed = CHOICES[name];
    if (!allowed) throw invalidArgument(`There is no option ${prefix}${name}.`);
    if (!allowed.includes(value)) {
      throw invalidArgument(
        `${prefix}${name} must be one of ${allowed.join(', ')}, not ${JSON.stringify(value)}.`,
      );
    }
  }
  if (!Number.isSafeInteger(seed) || seed < 0) throw invalidArgument(`${prefix}seed must be a whole number.`);
  const { body = RIG_DEFAULTS.body, influences = RIG_DEFAULTS.influences, up, front } = choices;
  if (up && front && up[1] === front[1]) {
    throw invalidArgument(`${prefix}up and ${prefix}front must lie along different axes.`);
  }
  return { body, influences, up, front };
}
