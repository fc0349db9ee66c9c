import { invalidArgument } from './errors.js';
import { notice } from './notices.js';
import type { LicenceName, LicenceTerms } from './types/output.js';

const YES_OR_NO = [false, true];

/** The values that VRM 1.0 allows for each term, the most restrictive first. */
const TERMS: Record<string, readonly unknown[]> = {
  avatarPermission: ['onlyAuthor', 'onlySeparatelyLicensedPerson', 'everyone'],
  commercialUsage: ['personalNonProfit', 'personalProfit', 'corporation'],
  creditNotation: ['required', 'unnecessary'],
  modification: ['prohibited', 'allowModification', 'allowModificationRedistribution'],
  allowRedistribution: YES_OR_NO,
  allowExcessivelyViolentUsage: YES_OR_NO,
  allowExcessivelySexualUsage: YES_OR_NO,
  allowPoliticalOrReligiousUsage: YES_OR_NO,
  allowAntisocialOrHateUsage: YES_OR_NO,
};
const STRICTEST = Object.fromEntries(Object.entries(TERMS).map(([term, values]) => [term, values[0]]));

export const LICENCE_NAMES: readonly LicenceName[] = Object.freeze([
  'personal',
  'cc0',
  'cc-by',
  'cc-by-sa',
  'cc-by-nd',
  'cc-by-nc',
  'cc-by-nc-sa',
  'cc-by-nc-nd',
]);

const isAddress = (text: unknown) => typeof text === 'string' && /^https?:\/\/\S+$/.test(text);

/** Creative Commons licences do not restrict subject matter, so the VRM terms for them allow all of it. */
function creativeCommons(name: string): LicenceTerms {
  const path = name === 'cc0' ? 'publicdomain/zero/1.0' : `licenses/${name.slice('cc-'.length)}/4.0`;
  return {
    ...Object.fromEntries(Object.entries(TERMS).map(([term, values]) => [term, values.at(-1)])),
    ...(name !== 'cc0' && { creditNotation: 'required' }),
    ...(name.includes('-nc') && { commercialUsage: 'personalNonProfit' }),
    ...(name.includes('-nd') && { modification: 'allowModification' }),
    otherLicenseUrl: `https://creativecommons.org/${path}/`,
  };
}

function checkTerms(terms: object): LicenceTerms {
  const given = Object.entries(terms).filter(([, value]) => value !== undefined);
  for (const [term, value] of given) {
    const isAllowed =
      term === 'otherLicenseUrl'
        ? isAddress(value)
        : Object.hasOwn(TERMS, term) && TERMS[term]?.includes(value);
    if (!isAllowed) throw invalidArgument(`licence.${term} cannot be ${JSON.stringify(value)} in a VRM.`);
  }
  return Object.fromEntries(given);
}

/** Every term of a licence. */
export function termsOf(licence: unknown): LicenceTerms {
  if (typeof licence === 'object' && licence !== null) return { ...STRICTEST, ...checkTerms(licence) };
  if (isAddress(licence)) return { ...STRICTEST, otherLicenseUrl: String(licence) };
  const name = LICENCE_NAMES.find((each) => each === String(licence).toLowerCase());
  if (name) return name === 'personal' ? { ...STRICTEST } : creativeCommons(name);
  const expected = `one of ${LICENCE_NAMES.join(', ')}, or the web address of your own`;
  throw invalidArgument(
    notice('WRONG_OPTION', { option: 'licence', expected, given: JSON.stringify(licence) }),
  );
}
