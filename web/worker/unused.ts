/** Warnings for the options that were given and could not apply. */
import { RIG_DEFAULTS, type Settings } from '../options.js';
import type { Fit } from './core.js';

const FOR_HUMANOIDS = ['names', 'rest', 'fingers', 'twist'] as const;

function warn(settings: Settings, options: readonly (keyof typeof RIG_DEFAULTS)[], reason: string): string[] {
  const given = options.filter((name) => settings[name] !== RIG_DEFAULTS[name]).map((name) => `\`${name}\``);
  if (given.length === 0) return [];
  const list = new Intl.ListFormat('en-GB').format(given);
  return [`The ${given.length > 1 ? `options ${list} were` : `option ${list} was`} ignored: ${reason}.`];
}

export function unusedByFit(settings: Settings, { isStandard, humanoid }: Fit): string[] {
  if (isStandard) return [];
  const reason = humanoid ? 'the geometric method does not fit' : 'a creature does not have';
  return warn(settings, FOR_HUMANOIDS, `${reason} the standard humanoid skeleton`);
}

export function unusedBySkin(settings: Settings): string[] {
  return warn(
    settings,
    [...FOR_HUMANOIDS, 'upright'],
    'skinning leaves the skeleton and the model as they are',
  );
}
