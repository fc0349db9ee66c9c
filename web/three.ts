/** `marrow-rig/three`: rigs a scene's objects with the host's own copy of Three.js. */
export * from './splats/three/index.js';
export { type RigObjectOptions, rigObject } from './three/rig-object.js';
export type { RiggedObject } from './three/rigged-object.js';
