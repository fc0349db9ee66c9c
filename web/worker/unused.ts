/** Warnings for the options that were given and could not apply. */

import { defaultsFor, type RIG_DEFAULTS, type Settings } from '../api/settings.js';
import { FOREIGN_SKELETON } from './export/finish.js';
import type { Fit } from './stages.js';

const FOR_HUMANOIDS = ['names', 'rest', 'fingers', 'twist'] as const;

const given = (settings: Settings, options: readonly (keyof typeof RIG_DEFAULTS)[]) =>
  options.filter((name) => settings[name] !== defaultsFor(settings.for, settings.format)[name]);

function warn(options: string[], reason: string): string[] {
  if (options.length === 0) return [];
  const list = new Intl.ListFormat('en-GB').format(options.map((name) => `\`${name}\``));
  return [`The ${options.length > 1 ? `options ${list} were` : `option ${list} was`} ignored: ${reason}.`];
}

export function unusedByFit(
  settings: Settings,
  { isStandard, humanoid }: Fit,
  hasSkeleton: boolean,
): string[] {
  if (isStandard)
    return hasSkeleton
      ? warn(given(settings, ['names', 'fingers', 'twist']), 'a given skeleton keeps its own joints')
      : [];
  const reason = humanoid
    ? `the ${settings.method === 'tokens' ? 'token' : 'geometric'} method does not fit`
    : 'a creature does not have';
  // A preset has its own way with a creature, but promises more for a humanoid.
  const preset = humanoid && settings.for ? [FOREIGN_SKELETON] : [];
  const unused = [
    ...warn(given(settings, FOR_HUMANOIDS), `${reason} the standard humanoid skeleton`),
    ...preset,
  ];
  return hasSkeleton
    ? [...unused, 'The given skeleton was fitted by its shape alone. Check its joints.']
    : unused;
}

export function unusedWithoutTokens(settings: Settings): string[] {
  return warn(given(settings, ['detail']), 'only the token method varies its number of joints');
}

export function unusedBySkin(settings: Settings, hasSkeleton: boolean): string[] {
  const options = [
    ...given(settings, [...FOR_HUMANOIDS, 'upright', 'detail']),
    ...(hasSkeleton ? ['skeleton'] : []),
  ];
  return warn(options, 'skinning leaves the skeleton and the model as they are');
}
