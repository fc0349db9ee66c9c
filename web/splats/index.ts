/** `marrow-rig/splats`: shows and plays rigged splats in Three.js, without the rigger. */
export type { SplatCloud } from './cloud.js';
export { splatLoader } from './loader.js';
export { SplatPlayer } from './player.js';
export { SkinnedSplats, type SplatOptions } from './skinned-splats.js';
export { POSED_FLOATS, REST_FLOATS } from './skinning.js';
