export { LICENCE_NAMES } from './engines/licences.js';
export { OUTPUT_FORMATS, PRESETS } from './engines/presets.js';
export type * from './engines/types.js';
export { type ErrorCode, RigError } from './errors.js';
export { MOTION_NAMES } from './motion/options.js';
export type * from './motion/types.js';
export { RIG_DEFAULTS } from './options.js';
export type * from './pose/types.js';
export type * from './types.js';
