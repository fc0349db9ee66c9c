/** Apart from the code that makes them, so that listing the samples loads no Three.js. */
export const SAMPLES = ['ranger', 'fox', 'dragon', 'robot'] as const;

export type Sample = (typeof SAMPLES)[number];
