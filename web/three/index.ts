/** `marrow-rig/three`: rigs a scene's objects with the host's own copy of Three.js. */
export * from '../splats/index.js';
export { type RigObjectOptions, rigObject } from './rig-object.js';
export type { RiggedObject } from './rigged-object.js';
