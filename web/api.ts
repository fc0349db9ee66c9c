export { type ErrorCode, RigError } from './errors.js';
export { RIG_DEFAULTS } from './options.js';
export type * from './types.js';
