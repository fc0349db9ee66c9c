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

/** How a file is written. */
export interface OutputOptions {
  /** By default the preset's, or else `glb`. */
  format?: OutputFormat;
  for?: PresetName;
  /** A VRM's name. By default the model file's. */
  title?: string;
  /** A VRM's author. */
  author?: string;
  /** A VRM's terms: by name, as the address of your own, or one by one. By default `personal`. */
  licence?: LicenceName | `https://${string}` | `http://${string}` | LicenceTerms;
}

/** The file that was asked for. */
export interface Written {
  format: OutputFormat;
  bytes: Uint8Array<ArrayBuffer>;
}
