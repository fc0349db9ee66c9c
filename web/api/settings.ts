/** Options with their defaults filled in, as they reach the worker, and the rules on which go together. */
import { copyBoneMap } from './checks/joints.js';
import { invalidArgument } from './errors.js';
import { termsOf } from './licences.js';
import { notice } from './notices.js';
import { CHARACTER_VERBS, OPTIONS, type OptionName } from './options.js';
import { PRESETS } from './presets.js';
import type { AnimateOptions, FileOptionsOf, OutputOptions, RigOptions } from './types/options.js';
import type { LicenceTerms, OutputFormat, PresetName } from './types/output.js';
import type { BoneMap } from './types/rig.js';

type HasDefault = {
  [Name in OptionName]: (typeof OPTIONS)[Name] extends { default: unknown } ? Name : never;
}[OptionName];
type Defaults = Required<Pick<RigOptions, HasDefault & keyof RigOptions>>;

export type Settings = Pick<RigOptions, 'up' | 'front' | 'height' | 'for'> &
  Defaults & {
    /** Of the file that the rig is made for, when that is known. */
    format?: OutputFormat;
  };

export interface OutputSettings extends Omit<OutputOptions, 'licence'> {
  format: OutputFormat;
  terms?: LicenceTerms;
  clipsOnly?: boolean;
}

export interface MotionSettings {
  rootMotion: boolean;
  armSpacing: number;
  speed: number;
  energy: number;
  stride: number;
  mirror: boolean;
  /** Empty for all. */
  takes: string[];
  clipMap?: BoneMap;
}

export const RIG_DEFAULTS = Object.freeze(
  Object.fromEntries(
    CHARACTER_VERBS.rig.options.flatMap((name) =>
      'default' in OPTIONS[name] ? [[name, OPTIONS[name].default]] : [],
    ),
  ) as Defaults,
);

/** The defaults as a preset and a format change them. */
export function defaultsFor(preset?: PresetName, format?: OutputFormat): Defaults {
  const { names, rest, twist } = preset ? PRESETS[preset] : RIG_DEFAULTS;
  const isVrm = format === 'vrm';
  return { ...RIG_DEFAULTS, names, rest: isVrm ? 't' : rest, twist, upright: isVrm || preset !== undefined };
}

const needs = (option: OptionName, needed: OptionName) =>
  invalidArgument(notice('OPTION_NEEDS', { option, needed }));
const onlyFor = (option: string, file: string) =>
  invalidArgument(notice('OPTION_ONLY_FOR', { option, file }));

export function resolveOptions(options: FileOptionsOf<'rig'>, format?: OutputFormat): Settings {
  const { up, front, height } = options;
  const defaults = defaultsFor(options.for, format);
  defaults.upright ||= height !== undefined;
  const given = Object.entries(defaults).map(([name, usual]) => [
    name,
    options[name as keyof Defaults] ?? usual,
  ]);
  const settings: Settings = {
    ...(Object.fromEntries(given) as Defaults),
    up,
    front,
    height,
    for: options.for,
    format,
  };
  if (up && front && up[1] === front[1]) throw invalidArgument(notice('SAME_AXIS'));
  if (height !== undefined && !settings.upright) throw needs('height', 'upright');
  if (options.attach && options.like === undefined) throw needs('attach', 'like');
  if (options.like !== undefined && options.skeleton !== undefined)
    throw invalidArgument(notice('OPTIONS_CLASH', { option: 'like', other: 'skeleton' }));
  return settings;
}

export function resolveOutput({
  format: given,
  for: preset,
  title,
  author,
  licence,
  clipsOnly,
  triangles,
  lods,
  textureSize,
  compress,
}: OutputOptions & Pick<AnimateOptions, 'clipsOnly'>): OutputSettings {
  const format = given ?? (preset ? PRESETS[preset].format : 'glb');
  for (const [name, value] of Object.entries({ title, author, licence }))
    if (value !== undefined && format !== 'vrm') throw onlyFor(name, 'a VRM');
  if (clipsOnly && format !== 'glb' && format !== 'fbx') throw onlyFor('clipsOnly', 'a GLB or an FBX');
  if (compress && format !== 'glb') throw onlyFor('compress', 'a GLB');
  if (lods && format !== 'glb' && format !== 'fbx') throw onlyFor('lods', 'a GLB or an FBX');
  return {
    triangles,
    lods,
    textureSize,
    compress,
    format,
    for: preset,
    title,
    author,
    clipsOnly,
    terms: licence === undefined ? undefined : termsOf(licence),
  };
}

export const hasBudget = ({ triangles, lods, textureSize, compress }: Partial<OutputSettings>) =>
  Boolean(triangles || lods || textureSize || compress);

export function resolveMotionOptions(options: AnimateOptions): MotionSettings {
  const { rootMotion, armSpacing, speed, energy, stride, mirror, take, clipMap } = options;
  return {
    rootMotion: rootMotion ?? OPTIONS.rootMotion.default,
    armSpacing: armSpacing ?? OPTIONS.armSpacing.default,
    speed: speed ?? OPTIONS.speed.default,
    energy: energy ?? OPTIONS.energy.default,
    stride: stride ?? OPTIONS.stride.default,
    mirror: mirror ?? OPTIONS.mirror.default,
    takes: [...new Set([take ?? []].flat())],
    clipMap: clipMap === undefined ? undefined : copyBoneMap(clipMap, 'clipMap'),
  };
}

export const clipFilesOf = ({ clip, clipFiles = [] }: AnimateOptions) =>
  clip === undefined ? clipFiles : [clip, ...clipFiles];

export function checkAnimateOptions(options: AnimateOptions): void {
  const { motions = [], take, video, without, time } = options;
  const [clip] = clipFilesOf(options);
  const output = resolveOutput(options);
  const isPosed = output.format === 'ply';
  const playsOwn = clip === undefined && video === undefined && motions.length === 0;
  if (time !== undefined && !isPosed) throw onlyFor('time', 'a posed PLY');
  const converts = output.format !== 'glb' || output.for !== undefined || options.compress === false;
  if (playsOwn && !converts && !hasBudget(output)) throw invalidArgument(notice('NOTHING_TO_PLAY'));
  if (without !== undefined && video === undefined) throw needs('without', 'video');
  if (options.clipMap !== undefined && clip === undefined) throw needs('clipMap', 'clip');
  if (take !== undefined && clip === undefined && !playsOwn) throw needs('take', 'clip');
}
