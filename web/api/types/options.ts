/** The options of each verb. Their types and descriptions come from the table in options.ts. */
import type { CHARACTER_VERBS, Options, OUTPUT, RIGGER_OPTIONS, RIGGER_VERBS } from '../options.js';

export type RiggerOptions = Pick<Options, (typeof RIGGER_OPTIONS)[number]>;
export type CallOptions = Pick<Options, 'signal' | 'onProgress'>;
export type OutputOptions = Pick<Options, (typeof OUTPUT)[number]>;

/** Of a character's verb, and of a rigger's. */
export type OptionsOf<Verb extends keyof typeof CHARACTER_VERBS> = Pick<
  Options,
  (typeof CHARACTER_VERBS)[Verb]['options'][number]
>;
export type FileOptionsOf<Verb extends keyof typeof RIGGER_VERBS> = Pick<
  Options,
  (typeof RIGGER_VERBS)[Verb]['options'][number]
>;

export type RigOptions = OptionsOf<'rig'>;
export type SkinOptions = OptionsOf<'reweight'>;
export type ReachOptions = OptionsOf<'reach'>;
export type MirrorOptions = OptionsOf<'mirrorPose'>;
export type MotionOptions = OptionsOf<'motion'>;
export type RetargetOptions = OptionsOf<'retarget'>;
export type FollowOptions = OptionsOf<'followVideo'>;
export type PictureOptions = OptionsOf<'picture'>;
/** `for` and a VRM reshape a copy of the rig, with its edits, clips and pose. The current rig stays. */
export type ExportOptions = OptionsOf<'export'>;
/** Give `frames` or `videos`. With neither, the evidence is the model's own animations, such as morph targets'. */
export type DiscoverOptions = OptionsOf<'discover'>;
/** Give at least one of `motions`, `clip` and `video`, or a budget. */
export type AnimateOptions = FileOptionsOf<'animate'>;

export type { MotionName } from '../motions.js';
export type FitTerm = NonNullable<Options['without']>[number];
