/** A VRM's `meta`, from the caller's options and from the source's own, if that is a VRM. */

import { termsOf } from '../../api/licences.js';
import { notice } from '../../api/notices.js';
import type { OutputSettings } from '../../api/settings.js';

const LICENCE_URL = 'https://vrm.dev/licenses/1.0/';
const UNKNOWN = 'Unknown';

type Meta = Record<string, unknown>;

/** VRM 0.x has the same terms under other names, some of them misspelt. */
function fromVersionZero(old: Meta): Meta {
  const users: Meta = { Everyone: 'everyone', ExplicitlyLicensedPerson: 'onlySeparatelyLicensedPerson' };
  const name = String(old.licenseName).toLowerCase().replaceAll('_', '-');
  const address = old.otherLicenseUrl || old.otherPermissionUrl;
  return {
    ...termsOf(/^cc(0|-by(-nc)?(-sa|-nd)?)$/.test(name) ? name : 'personal'),
    name: old.title,
    authors: [old.author],
    avatarPermission: users[String(old.allowedUserName)] ?? 'onlyAuthor',
    commercialUsage: old.commercialUssageName === 'Allow' ? 'personalProfit' : 'personalNonProfit',
    allowExcessivelyViolentUsage: old.violentUssageName === 'Allow',
    allowExcessivelySexualUsage: old.sexualUssageName === 'Allow',
    ...(typeof address === 'string' && address && { otherLicenseUrl: address }),
  };
}

function inheritedFrom(json: string | undefined): Meta | undefined {
  const extensions = json?.includes('"VRM') ? JSON.parse(json).extensions : undefined;
  if (extensions?.VRMC_vrm?.meta) return { ...extensions.VRMC_vrm.meta };
  return extensions?.VRM?.meta ? fromVersionZero(extensions.VRM.meta) : undefined;
}

const isText = (value: unknown): value is string => typeof value === 'string' && value !== '';

/** `source` is the model's glTF JSON, if it has one. */
export function describeAvatar({ title, author, terms }: OutputSettings, stem: string, source?: string) {
  const inherited = inheritedFrom(source);
  // The thumbnail is an index, which only the core can keep right.
  const { name, authors, thumbnailImage, otherLicenseUrl, ...others } =
    inherited ?? (termsOf('personal') as Meta);
  const named = (author ? [author] : [authors].flat()).filter(isText);
  const meta = {
    ...others,
    ...(terms ?? { otherLicenseUrl }),
    name: [title, name].find(isText) ?? stem,
    authors: named.length > 0 ? named : [UNKNOWN],
    licenseUrl: LICENCE_URL,
  };
  const notices = [
    ...(named.length > 0 ? [] : [notice('VRM_NO_AUTHOR', { author: UNKNOWN })]),
    ...(terms || inherited ? [] : [notice('VRM_PERSONAL_LICENCE')]),
  ];
  return { meta: JSON.stringify(meta), notices };
}
