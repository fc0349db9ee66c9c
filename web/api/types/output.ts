/** The public data of formats and presets. */

/** `ply` is for Gaussian splats, and holds them posed, without a rig. */
export type OutputFormat = 'glb' | 'fbx' | 'vrm' | 'ply';

export type PresetName = 'unity' | 'unreal' | 'godot' | 'blender' | 'web';

/** `personal` allows only the author to use the avatar. The others are Creative Commons licences. */
export type LicenceName =
  'personal' | 'cc0' | 'cc-by' | 'cc-by-sa' | 'cc-by-nd' | 'cc-by-nc' | 'cc-by-nc-sa' | 'cc-by-nc-nd';

/** Members of a VRM 1.0's `meta`. Each that is left out takes its most restrictive value. */
export interface LicenceTerms {
  avatarPermission?: 'onlyAuthor' | 'onlySeparatelyLicensedPerson' | 'everyone';
  commercialUsage?: 'personalNonProfit' | 'personalProfit' | 'corporation';
  creditNotation?: 'required' | 'unnecessary';
  modification?: 'prohibited' | 'allowModification' | 'allowModificationRedistribution';
  allowRedistribution?: boolean;
  allowExcessivelyViolentUsage?: boolean;
  allowExcessivelySexualUsage?: boolean;
  allowPoliticalOrReligiousUsage?: boolean;
  allowAntisocialOrHateUsage?: boolean;
  otherLicenseUrl?: string;
}

/** The file that was asked for. */
export interface Written {
  format: OutputFormat;
  bytes: Uint8Array<ArrayBuffer>;
}

/** What suits one destination. Every preset also stands the model on the origin, at a plausible size. */
export interface Preset {
  names: 'mixamo' | 'unreal' | 'godot' | 'blender';
  rest: 'keep' | 't' | 'a';
  twist: boolean;
  label: string;
  /** One sentence on what it sets. */
  summary: string;
  format: 'glb' | 'fbx';
  /** Whether any body gets a root bone on the floor. */
  root: boolean;
  /** Of an FBX. A GLB is always in metres, with +Y up. */
  up: '+y' | '+z';
  unit: 'm' | 'cm';
}
