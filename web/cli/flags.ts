/** The command's flags, and reading their values. */
import type { parseArgs } from 'node:util';
import { invalidArgument } from '../api/errors.js';

const TEXT = { type: 'string' } as const;
const SWITCH = { type: 'boolean' } as const;
const JOB_FLAGS = {
  output: { ...TEXT, short: 'o' },
  'out-dir': TEXT,
  jobs: TEXT,
  threads: TEXT,
  'skip-existing': SWITCH,
  json: SWITCH,
};
const BATCH_FLAGS = {
  ...JOB_FLAGS,
  format: TEXT,
  for: TEXT,
  title: TEXT,
  author: TEXT,
  licence: TEXT,
  license: TEXT,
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
const VIDEO_FLAGS = { video: TEXT, fps: TEXT, depth: TEXT };
const ANIMATE_FLAGS = {
  ...BATCH_FLAGS,
  ...VIDEO_FLAGS,
  without: TEXT,
  motion: TEXT,
  clip: TEXT,
  take: TEXT,
  time: TEXT,
  'root-motion': SWITCH,
  'arm-spacing': TEXT,
};
const DISCOVER_FLAGS = {
  ...BATCH_FLAGS,
  ...VIDEO_FLAGS,
  up: TEXT,
  front: TEXT,
  influences: TEXT,
  detail: TEXT,
};
const PICTURE_FLAGS = { ...JOB_FLAGS, up: TEXT, front: TEXT, size: TEXT };
const SERVE_FLAGS = { port: TEXT, open: SWITCH };
const GENERAL_FLAGS = { help: { ...SWITCH, short: 'h' }, version: { ...SWITCH, short: 'v' } };

const VERB_FLAGS = {
  rig: RIG_FLAGS,
  skin: RIG_FLAGS,
  animate: ANIMATE_FLAGS,
  discover: DISCOVER_FLAGS,
  picture: PICTURE_FLAGS,
  serve: SERVE_FLAGS,
};
export const ALL_FLAGS = {
  ...RIG_FLAGS,
  ...ANIMATE_FLAGS,
  ...PICTURE_FLAGS,
  ...SERVE_FLAGS,
  ...GENERAL_FLAGS,
};

export const isVerb = (word?: string): word is keyof typeof VERB_FLAGS =>
  Object.hasOwn(VERB_FLAGS, word ?? '');

/** The library's messages name its options and verbs, in backticks. */
export const inCommandWords = (message: string) =>
  message.replace(/`(\w+)`/g, (quoted, word) => {
    if (isVerb(word)) return `\`marrow ${word}\``;
    return Object.hasOwn(ALL_FLAGS, word) ? `--${word}` : quoted;
  });

export type Flags = Partial<Record<keyof typeof ALL_FLAGS, string>>;
export type Token = NonNullable<ReturnType<typeof parseArgs>['tokens']>[number];

/** parseArgs's own strict mode would refuse `--up -z`. A switch that is set has the value ''. */
export function checkFlags(tokens: Token[], verb: keyof typeof VERB_FLAGS): Flags {
  const allowed: Record<string, { type: string }> = VERB_FLAGS[verb];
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

export function wholeNumber(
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

/** `Z` means `+z`. */
export const axisOf = (text?: string) => text?.toLowerCase().replace(/^[xyz]$/, '+$&');

/** Text that is no number stays text, for the message that refuses it. */
export const numberOf = (text?: string) =>
  text?.trim() && !Number.isNaN(Number(text)) ? Number(text) : text;

/** The values of a flag that may be repeated, or followed by more words that `belong`; and the other words. */
export function takeList(
  tokens: Token[],
  name: keyof Flags,
  belongs: (word: string) => boolean,
): [string[], string[]] {
  const [listed, words]: [string[], string[]] = [[], []];
  let isListing = false;
  for (const token of tokens) {
    if (token.kind === 'positional') isListing &&= belongs(token.value);
    else isListing = token.kind === 'option' && token.name === name;
    if (isListing && 'value' in token) listed.push(String(token.value));
    else if (token.kind === 'positional') words.push(token.value);
  }
  return [listed, words.slice(1)];
}
