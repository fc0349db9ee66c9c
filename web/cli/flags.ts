/** The command's verbs and flags: the library's, and those that only a command needs. */
import type { parseArgs } from 'node:util';
import { invalidArgument } from '../api/errors.js';
import type { Naming } from '../api/notices.js';
import { checkValue, NAME, type OptionSpec, SWITCH, wholeNumber } from '../api/option-types.js';
import { OPTIONS, type Options, RIGGER_VERBS } from '../api/options.js';

export const DEFAULT_PORT = 4747;

// biome-ignore format: a table
const COMMAND_OPTIONS = {
  output: { ...NAME, argument: 'OUT', help: 'Write the one FILE to OUT, which ends in .glb, .fbx, .vrm or, for splats, .ply.' },
  outDir: { ...NAME, argument: 'DIR', help: 'Write each FILE to DIR/<name>.glb. DIR is created if absent.' },
  jobs: { ...wholeNumber(1), argument: 'N', help: 'Files at a time. Default: one a core, if each has 1 GiB of memory.' },
  skipExisting: { ...SWITCH, help: 'Leave a FILE alone if its output exists, as when resuming a batch.' },
  force: { ...SWITCH, help: 'Replace an output even if it holds what a person made, or Marrow did not write it.' },
  json: { ...SWITCH, help: 'Print one line of JSON a file.' },
  depth: { ...NAME, argument: 'FOLDER', help: 'A grey picture of depth for each frame.' },
  port: { ...wholeNumber(0, 65_535), argument: 'N',
    help: `Default: ${DEFAULT_PORT}, or a free port if that is taken. 0 picks a free one.` },
  open: { ...SWITCH, help: 'Open the page in a browser.' },
  help: { ...SWITCH, help: 'Print this.' },
  version: { ...SWITCH, help: 'Print the version.' },
} satisfies Record<string, OptionSpec>;

export const SHORT: Record<string, string> = { output: 'o', help: 'h', version: 'v' };

/** By the option's name. */
export const FLAGS: Record<string, OptionSpec> = Object.fromEntries(
  Object.entries({ ...OPTIONS, ...COMMAND_OPTIONS }).filter(([, option]) => 'help' in option),
);

const batch = (
  { options, usage }: { options: string[]; usage: Record<string, string> },
  ...more: string[]
) => ({
  usage,
  options: [...options, ...more, 'output', 'outDir', 'jobs', 'threads', 'skipExisting', 'force', 'json'],
});

export const VERBS = {
  rig: batch(RIGGER_VERBS.rig),
  skin: batch(RIGGER_VERBS.skin),
  animate: batch(RIGGER_VERBS.animate, 'fps', 'depth'),
  discover: batch(RIGGER_VERBS.discover, 'video', 'depth'),
  picture: batch(RIGGER_VERBS.picture),
  serve: { usage: { '[--port N] [--open]': 'Serve the page on localhost.' }, options: ['port', 'open'] },
};

export const isVerb = (word?: string): word is keyof typeof VERBS => Object.hasOwn(VERBS, word ?? '');

export const flagOf = (name: string) => FLAGS[name]?.flag ?? name.replace(/[A-Z]/g, '-$&').toLowerCase();

export const commandNaming: Naming = (name) =>
  Object.hasOwn(FLAGS, name) ? `--${flagOf(name)}` : `\`${isVerb(name) ? 'marrow ' : ''}${name}\``;

/** The option that each flag sets. */
const BY_FLAG = new Map([
  ...Object.keys(FLAGS).map((name) => [flagOf(name), name] as const),
  ['license', 'licence'],
]);

/** For `parseArgs`. */
export const SYNTAX = Object.fromEntries(
  Array.from(BY_FLAG, ([flag, name]) => [
    flag,
    {
      type: FLAGS[name]?.kind === 'switch' ? 'boolean' : 'string',
      ...(SHORT[name] && { short: SHORT[name] }),
    } as const,
  ]),
);

type Own = typeof COMMAND_OPTIONS;
export type Flags = Omit<Options, 'video'> & {
  [Name in keyof Own]?: Own[Name] extends { accepts(value: unknown): value is infer Value } ? Value : never;
};
export type Token = NonNullable<ReturnType<typeof parseArgs>['tokens']>[number];

/** Text that is no number stays text, for the message that refuses it. */
const numberOf = (text: string) => (text.trim() && !Number.isNaN(Number(text)) ? Number(text) : text);

export function parseValue(name: string, text: string): unknown {
  const option = FLAGS[name] as OptionSpec;
  const value = {
    switch: true,
    number: numberOf(text),
    // The axis Z is +z.
    choice: numberOf(text.toLowerCase().replace(/^[xyz]$/, option.argument === 'AXIS' ? '+$&' : '$&')),
    list: text.toLowerCase().split(',').filter(Boolean),
    other: text,
  }[option.kind];
  checkValue(name, option, value);
  return value;
}

/** parseArgs's own strict mode would refuse `--up -z`. */
export function parseFlags(tokens: Token[], verb: keyof typeof VERBS): Flags {
  const flags: Record<string, unknown> = {};
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const { rawName, value } = token;
    const name = BY_FLAG.get(token.name) ?? '';
    if (!VERBS[verb].options.includes(name))
      throw invalidArgument(`marrow ${verb} has no option ${rawName}.`);
    const isSwitch = FLAGS[name]?.kind === 'switch';
    if (isSwitch && value !== undefined) throw invalidArgument(`${rawName} takes no value.`);
    if (!isSwitch && (!value || (value.startsWith('--') && !token.inlineValue)))
      throw invalidArgument(`${rawName} needs a value.`);
    if (!isSwitch && name in flags && !FLAGS[name]?.repeats)
      throw invalidArgument(`${rawName} is given twice, but takes one value.`);
    flags[name] = parseValue(name, value ?? '');
  }
  return flags;
}

/** The values of a flag that may be repeated, or followed by more words that `belong`; and the other words. */
export function takeList(
  tokens: Token[],
  flag: string,
  belongs: (word: string) => boolean,
): [string[], string[]] {
  const [listed, words]: [string[], string[]] = [[], []];
  let isListing = false;
  for (const token of tokens) {
    if (token.kind === 'positional') isListing &&= belongs(token.value);
    else isListing = token.kind === 'option' && token.name === flag;
    if (isListing && 'value' in token) listed.push(String(token.value));
    else if (token.kind === 'positional') words.push(token.value);
  }
  return [listed, words.slice(1)];
}
