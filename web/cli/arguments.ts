import { availableParallelism } from 'node:os';
import { extname } from 'node:path';
import { parseArgs } from 'node:util';
import { splitOutput } from '../engines/options.js';
import { OUTPUT_FORMATS } from '../engines/presets.js';
import type { OutputFormat, OutputOptions } from '../engines/types.js';
import { invalidArgument } from '../errors.js';
import { checkAnimateOptions } from '../motion/options.js';
import type { AnimateOptions, MotionName } from '../motion/types.js';
import { resolveOptions } from '../options.js';
import type { RigOptions } from '../types.js';

type Work = { verb: 'rig' | 'skin'; options: RigOptions } | { verb: 'animate'; options: AnimateOptions };

export type Batch = Work & {
  files: string[];
  output: OutputOptions & { format: OutputFormat };
  destination: { file: string } | { directory: string };
  jobs: number;
  json: boolean;
  skipExisting: boolean;
};

export interface Serve {
  verb: 'serve';
  port?: number;
  open: boolean;
}

export type Command = Batch | Serve | { verb: 'help' } | { verb: 'version' };

const TEXT = { type: 'string' } as const;
const SWITCH = { type: 'boolean' } as const;
const BATCH_FLAGS = {
  output: { ...TEXT, short: 'o' },
  'out-dir': TEXT,
  format: TEXT,
  for: TEXT,
  title: TEXT,
  author: TEXT,
  licence: TEXT,
  license: TEXT,
  jobs: TEXT,
  'skip-existing': SWITCH,
  json: SWITCH,
};
const RIG_FLAGS = {
  ...BATCH_FLAGS,
  body: TEXT,
  up: TEXT,
  front: TEXT,
  influences: TEXT,
  skeleton: TEXT,
  names: TEXT,
  rest: TEXT,
  fingers: TEXT,
  twist: SWITCH,
  upright: SWITCH,
  height: TEXT,
  method: TEXT,
  seed: TEXT,
  detail: TEXT,
  correctives: SWITCH,
};
const ANIMATE_FLAGS = {
  ...BATCH_FLAGS,
  motion: TEXT,
  clip: TEXT,
  take: TEXT,
  time: TEXT,
  'root-motion': SWITCH,
  'arm-spacing': TEXT,
};
const SERVE_FLAGS = { port: TEXT, open: SWITCH };
const GENERAL_FLAGS = { help: { ...SWITCH, short: 'h' }, version: { ...SWITCH, short: 'v' } };
// Each worker holds a whole model.
const MAX_DEFAULT_JOBS = 4;

type Flags = Partial<Record<keyof (typeof RIG_FLAGS & typeof ANIMATE_FLAGS & typeof SERVE_FLAGS), string>>;
type Token = NonNullable<ReturnType<typeof parseArgs>['tokens']>[number];

/** parseArgs's own strict mode would refuse `--up -z`. A switch that is set has the value ''. */
function checkFlags(tokens: Token[], verb: string, allowed: Record<string, { type: string }>): Flags {
  const flags: Record<string, string> = {};
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const { name, rawName, value } = token;
    const type = Object.hasOwn(allowed, name) ? allowed[name]?.type : undefined;
    if (!type) throw invalidArgument(`marrow ${verb} has no option ${rawName}.`);
    if (type === 'boolean' && value !== undefined) throw invalidArgument(`${rawName} takes no value.`);
    if (type === 'string' && (!value || (value.startsWith('--') && !token.inlineValue))) {
      throw invalidArgument(`${rawName} needs a value.`);
    }
    flags[name] = value ?? '';
  }
  return flags;
}

function wholeNumber(
  flags: Flags,
  name: keyof Flags,
  least: number,
  most = Number.MAX_SAFE_INTEGER,
): number | undefined {
  const text = flags[name];
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  const range = most < Number.MAX_SAFE_INTEGER ? `from ${least} to ${most}` : `of at least ${least}`;
  throw invalidArgument(`--${name} must be a whole number ${range}, not "${text}".`);
}

function destinationOf({ output, 'out-dir': directory }: Flags, files: string[]): Batch['destination'] {
  if (output && directory) throw invalidArgument('Give -o or --out-dir, not both.');
  if (directory) return { directory };
  if (!output) throw invalidArgument('Say where to write: -o OUT.glb, or --out-dir DIR.');
  if (files.length > 1) throw invalidArgument('-o takes one input file. Use --out-dir for several.');
  return { file: output };
}

/** The extension of `-o` picks the format, before a preset does. */
function outputOf({ output, title, author, ...flags }: Flags): Batch['output'] {
  const asked = flags.format?.toLowerCase();
  const named = output === undefined ? undefined : extname(output).slice(1).toLowerCase();
  if (named !== undefined && !OUTPUT_FORMATS.includes(named as OutputFormat))
    throw invalidArgument(`"${output}" must end in .glb, .fbx, .vrm or, for splats, .ply.`);
  if (named && asked && named !== asked)
    throw invalidArgument(`--format is ${asked}, but "${output}" ends in .${named}.`);
  const licence = flags.licence ?? flags.license;
  const options = { format: named ?? asked, for: flags.for?.toLowerCase(), title, author, licence };
  const [{ format }] = splitOutput(options as OutputOptions, '--');
  return { ...(options as OutputOptions), format };
}

/** `Z` means `+z`. */
const axisOf = (text?: string) => text?.toLowerCase().replace(/^[xyz]$/, '+$&');

/** Text that is no number stays text, for the message that refuses it. */
const numberOf = (text?: string) => (text?.trim() && !Number.isNaN(Number(text)) ? Number(text) : text);

function parseRigOptions(flags: Flags): RigOptions {
  const { body, method, skeleton } = flags;
  const options = {
    body,
    method,
    skeleton,
    up: axisOf(flags.up),
    front: axisOf(flags.front),
    influences: numberOf(flags.influences),
    names: flags.names?.toLowerCase(),
    rest: flags.rest?.toLowerCase(),
    fingers: numberOf(flags.fingers),
    twist: 'twist' in flags || undefined,
    correctives: 'correctives' in flags,
    upright: 'upright' in flags || undefined,
    height: numberOf(flags.height),
    detail: numberOf(flags.detail),
    seed: wholeNumber(flags, 'seed', 0),
  } as RigOptions;
  resolveOptions(options, '--');
  return options;
}

/** `--motion` may be repeated, and takes several names, between spaces or commas. */
function parseAnimate(tokens: Token[]): Batch {
  const flags = checkFlags(tokens, 'animate', ANIMATE_FLAGS);
  const words: string[] = [];
  const motions: string[] = [];
  let isListing = false;
  for (const token of tokens) {
    // A file's name has an extension, which ends the list.
    if (token.kind === 'positional') isListing &&= !/[./\\]/.test(token.value);
    else isListing = token.kind === 'option' && token.name === 'motion';
    if (isListing && 'value' in token) motions.push(...String(token.value).toLowerCase().split(','));
    else if (token.kind === 'positional') words.push(token.value);
  }
  const options = {
    motions: motions.filter(Boolean) as MotionName[],
    clip: flags.clip,
    take: flags.take,
    time: numberOf(flags.time) as number | undefined,
    rootMotion: 'root-motion' in flags,
    armSpacing: numberOf(flags['arm-spacing']) as number | undefined,
  };
  checkAnimateOptions({ ...options, format: outputOf(flags).format }, (name) =>
    name === 'motions' ? '--motion' : `--${name.replace(/[A-Z]/, '-$&').toLowerCase()}`,
  );
  return parseBatch({ verb: 'animate', options }, words.slice(1), flags);
}

function parseBatch(work: Work, files: string[], flags: Flags): Batch {
  if (files.length === 0) throw invalidArgument(`marrow ${work.verb} needs at least one file.`);
  return {
    ...work,
    files,
    destination: destinationOf(flags, files),
    output: outputOf(flags),
    jobs: wholeNumber(flags, 'jobs', 1) ?? Math.min(availableParallelism(), MAX_DEFAULT_JOBS),
    json: 'json' in flags,
    skipExisting: 'skip-existing' in flags,
  };
}

/** Throws INVALID_ARGUMENT for a wrong call. */
export function parseCommand(args: string[]): Command {
  const options = { ...RIG_FLAGS, ...ANIMATE_FLAGS, ...SERVE_FLAGS, ...GENERAL_FLAGS };
  const { values, positionals, tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const [verb, ...files] = positionals;
  if (values.help || verb === 'help') return { verb: 'help' };
  if (values.version && verb === undefined) return { verb: 'version' };
  if (verb === 'rig' || verb === 'skin') {
    const flags = checkFlags(tokens, verb, RIG_FLAGS);
    return parseBatch({ verb, options: parseRigOptions(flags) }, files, flags);
  }
  if (verb === 'animate') return parseAnimate(tokens);
  if (verb !== 'serve') {
    throw invalidArgument(
      `${verb === undefined ? 'Give a command' : `There is no command "${verb}"`}. Use rig, skin, animate or serve.`,
    );
  }
  const flags = checkFlags(tokens, verb, SERVE_FLAGS);
  if (files.length > 0) throw invalidArgument('marrow serve takes no files. Drop them on the page.');
  return { verb, port: wholeNumber(flags, 'port', 0, 65_535), open: 'open' in flags };
}
