/** What a preset asks of the core, and what to say of the result. */

import type { Skin } from '../../api/binding.js';
import { PRESETS } from '../../api/presets.js';
import { RIG_DEFAULTS, type Settings } from '../../api/settings.js';
import type { Finish } from '../stages.js';

export const FOREIGN_SKELETON =
  "Its skeleton is not Marrow's standard one, so it keeps its own names, bones, axes and pose.";

type Wishes = Pick<Settings, 'names' | 'rest' | 'twist' | 'upright' | 'height' | 'for' | 'format'>;

/** With `keepsJoints`, the skeleton is the user's, and only the pose and the place may change. */
export function finishFor(wishes: Wishes, keepsJoints: boolean): Finish {
  const { names, rest, twist, upright, height, for: preset, format } = wishes;
  const lifeSize = upright && height === undefined && (preset !== undefined || format === 'vrm');
  const plain = { names: RIG_DEFAULTS.names, twist: false, root: false, mannequin: false };
  const root = preset !== undefined && PRESETS[preset].root;
  const bones = { names, twist, root, mannequin: preset === 'unreal' && names === 'unreal' };
  return { rest, upright, height, lifeSize, ...(keepsJoints ? plain : bones) };
}

const scaleOf = ({ move }: Pick<Skin, 'move'>) => Math.hypot(...(move?.placement.slice(0, 3) ?? [1]));

export const isRescaled = (rig: Pick<Skin, 'move'>) => Math.abs(scaleOf(rig) - 1) > 1e-6;

export function sizeWarnings({ lifeSize }: Finish, rig: Pick<Skin, 'move'>): string[] {
  if (!lifeSize || !isRescaled(rig)) return [];
  const scale = Number(scaleOf(rig).toPrecision(3));
  return [`Its size cannot be in metres, so it is scaled by ${scale}. Give \`height\` to choose its size.`];
}
