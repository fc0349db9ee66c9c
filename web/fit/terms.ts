import type { FitTerm } from './types.js';

export const FIT_TERMS: readonly FitTerm[] = Object.freeze([
  'colour',
  'silhouette',
  'flow',
  'joint-tracks',
  'vertex-tracks',
  'depth',
  'smoothness',
  'limits',
  'feet',
]);
