import { invalidArgument } from './errors.js';
import { PRESETS } from './presets.js';
import type { OutputFormat, PresetName } from './types/output.js';
import type { Axis, Vector } from './types/rig.js';
import type { RigOptions } from './types/rigging.js';

export const RIG_DEFAULTS = Object.freeze({
  body: 'auto',
  influences: 4,
  method: 'auto',
  seed: 0,
  detail: 0,
  names: 'mixamo',
  rest: 'keep',
  fingers: 'auto',
  upright: false,
  twist: false,
  correctives: false,
} as const);

export const AXES: Readonly<Record<Axis, Vector>> = {
  '+x': [1, 0, 0],
  '-x': [-1, 0, 0],
  '+y': [0, 1, 0],
  '-y': [0, -1, 0],
  '+z': [0, 0, 1],
  '-z': [0, 0, -1],
};

export function nearestAxis([x, y, z]: Vector): Axis {
  const along = (axis: Axis) => AXES[axis][0] * x + AXES[axis][1] * y + AXES[axis][2] * z;
  return (Object.keys(AXES) as Axis[]).reduce((best, axis) => (along(axis) > along(best) ? axis : best));
}

const CHOICES: Record<string, readonly unknown[]> = {
  body: ['auto', 'humanoid', 'creature'],
  up: Object.keys(AXES),
  front: Object.keys(AXES),
  influences: [4, 8],
  method: ['auto', 'geometric', 'tokens'],
  for: Object.keys(PRESETS),
  names: ['mixamo', 'unreal', 'vrm', 'godot', 'blender'],
  rest: ['keep', 't', 'a'],
  fingers: ['auto', 0, 1, 2, 3, 4, 5],
  upright: [true, false],
  twist: [true, false],
  correctives: [true, false],
};

// Metres. Beyond these a height is a slip, and the geometry would leave the range of floats.
const [MIN_HEIGHT, MAX_HEIGHT] = [1e-6, 1e6];

/** The options that reach the worker. */
export type Settings = Pick<RigOptions, 'up' | 'front' | 'height' | 'for'> &
  Defaults & {
    /** Of the file that the rig is made for, when that is known. */
    format?: OutputFormat;
  };

type Defaults = Required<Pick<RigOptions, keyof typeof RIG_DEFAULTS>>;

/** The defaults as a preset and a format change them. */
export function defaultsFor(preset?: PresetName, format?: OutputFormat): Defaults {
  const { names, rest, twist } = preset ? PRESETS[preset] : RIG_DEFAULTS;
  const isVrm = format === 'vrm';
  return { ...RIG_DEFAULTS, names, rest: isVrm ? 't' : rest, twist, upright: isVrm || preset !== undefined };
}

export function checkChoice(name: string, value: unknown, allowed: readonly unknown[]): void {
  if (value === undefined || allowed.includes(value)) return;
  throw invalidArgument(`${name} must be one of ${allowed.join(', ')}, not ${JSON.stringify(value)}.`);
}

/** Checks options and fills in the defaults. `prefix` goes before an option's name in a message. */
export function resolveOptions(options: RigOptions, prefix = '', format?: OutputFormat): Settings {
  const {
    signal,
    onProgress,
    seed = RIG_DEFAULTS.seed,
    detail = RIG_DEFAULTS.detail,
    height,
    skeleton,
    ...choices
  } = options;
  const given = Object.entries(choices).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) {
    const allowed = Object.hasOwn(CHOICES, name) && CHOICES[name];
    if (!allowed) throw invalidArgument(`There is no option ${prefix}${name}.`);
    checkChoice(prefix + name, value, allowed);
  }
  if (!Number.isSafeInteger(seed) || seed < 0) throw invalidArgument(`${prefix}seed must be a whole number.`);
  if (!(typeof detail === 'number' && Math.abs(detail) <= 1))
    throw invalidArgument(`${prefix}detail must be a number from -1 to 1.`);
  const defaults = defaultsFor(choices.for, format);
  const { up, front, upright = height !== undefined || defaults.upright } = choices;
  if (up && front && up[1] === front[1]) {
    throw invalidArgument(`${prefix}up and ${prefix}front must lie along different axes.`);
  }
  if (height !== undefined) {
    if (!(typeof height === 'number' && height >= MIN_HEIGHT && height <= MAX_HEIGHT))
      throw invalidArgument(`${prefix}height must be a positive number of metres, such as 1.8.`);
    if (!upright) throw invalidArgument(`${prefix}height needs ${prefix}upright.`);
  }
  return { ...defaults, ...Object.fromEntries(given), seed, detail, height, upright, format };
}
