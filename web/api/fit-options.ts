import { listOf } from './checks/editing.js';
import { invalidArgument, RigError } from './errors.js';
import { checkChoice } from './options.js';
import type { FitTerm, FollowOptions } from './types/evidence.js';

const [LEAST_SIZE, MOST_SIZE] = [256, 2048];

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

export const MAX_FRAMES = 3000;

export function checkFrameCount(count: number, file?: string): void {
  if (count > MAX_FRAMES)
    throw new RigError('TOO_LARGE', 'It has more than 3,000 frames. Cut it shorter.', file);
}

const MOST_FPS = 1000;

export function resolveFps(fps: unknown = 30, name = 'fps'): number {
  if (typeof fps === 'number' && fps >= 1 / MOST_FPS && fps <= MOST_FPS) return fps;
  throw invalidArgument(`${name} must be a number above 0, and at most ${MOST_FPS}.`);
}

export function resolveSize(size: unknown = 1024, name = 'size'): number {
  if (Number.isInteger(size) && Number(size) >= LEAST_SIZE && Number(size) <= MOST_SIZE) return Number(size);
  throw invalidArgument(`${name} must be a whole number from ${LEAST_SIZE} to ${MOST_SIZE}.`);
}

export function resolveTerms(without: FollowOptions['without'] = [], name = 'without'): FitTerm[] {
  for (const term of listOf(without, name)) checkChoice(name, term ?? null, FIT_TERMS);
  return [...without];
}
