/** Whether a rig already suits a preset. */

import { PRESETS } from './presets.js';
import type { OutputSettings, Settings } from './settings.js';
import type { Rig } from './types/rig.js';

// A joint that only this style has.
const TELLTALES = {
  mixamo: 'mixamorig:Hips',
  unreal: 'spine_05',
  vrm: 'leftLowerArm',
  godot: 'LeftLowerArm',
  blender: 'forearm.L',
};

export const hasNames = ({ joints }: Rig, style: Settings['names']) =>
  joints.some(({ name }) => name === TELLTALES[style]);

/** Whether the skeleton came from a file that holds no work of Marrow's. */
export const isForeign = ({ basis: { own, wasOwn, resumed } }: Rig) => (own || wasOwn === true) && !resumed;

/** Whether an export adapts the rig. Of a file's own skeletons, one in the preset's own style is left alone. */
export function needsAdapting(rig: Rig, { format, for: preset }: OutputSettings): boolean {
  if (!isForeign(rig)) return format === 'vrm' || (preset !== undefined && preset !== rig.basis.for);
  if (preset === undefined || format === 'vrm') return false;
  return hasNames(rig, 'mixamo') || (rig.basis.isStandard === true && !hasNames(rig, PRESETS[preset].names));
}
