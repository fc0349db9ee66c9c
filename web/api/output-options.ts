import { invalidArgument } from './errors.js';
import { termsOf } from './licences.js';
import { checkChoice } from './options.js';
import { OUTPUT_FORMATS, PRESETS } from './presets.js';
import type { LicenceTerms, OutputFormat, OutputOptions } from './types/output.js';

/** The options of a file that reach the worker. */
export interface OutputSettings extends Pick<OutputOptions, 'for' | 'title' | 'author'> {
  format: OutputFormat;
  terms?: LicenceTerms;
}

/** Checks the options of the file, and returns the others as they are. `prefix` goes before a name in a message. */
export function splitOutput<Options extends OutputOptions>(
  options: Options,
  prefix = '',
): [OutputSettings, Omit<Options, keyof OutputOptions>] {
  const { format: given, for: preset, title, author, licence, ...others } = options;
  checkChoice(`${prefix}for`, preset, Object.keys(PRESETS));
  checkChoice(`${prefix}format`, given, OUTPUT_FORMATS);
  const format = given ?? (preset ? PRESETS[preset].format : 'glb');
  for (const [name, value] of Object.entries({ title, author, licence })) {
    if (value === undefined) continue;
    if (format !== 'vrm') throw invalidArgument(`${prefix}${name} is only for a VRM.`);
    if (name !== 'licence' && !(typeof value === 'string' && value.trim()))
      throw invalidArgument(`${prefix}${name} must be some text.`);
  }
  const terms = licence === undefined ? undefined : termsOf(licence, `${prefix}licence`);
  return [{ format, for: preset, title, author, terms }, others];
}
