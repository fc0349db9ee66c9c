/** Rigged files of each build. */
import type { Vector } from 'marrow-rig';
import { ARM, beast, CONVENTIONS, FOREARM, glbOf, human, SHIN, THIGH } from './capsule-rigs.js';

export const CROUCH = {
  [ARM]: [0, -20, -50],
  [FOREARM]: [0, -70, 0],
  [THIGH]: [-60, 0, 0],
  [SHIN]: [80, 0, 0],
} satisfies Record<number, Vector>;

export const BODIES = {
  person: () => glbOf(human()),
  'short-legged person in a crouch': () =>
    glbOf(human(CONVENTIONS.unreal, 0.55), { rest: CROUCH, isRolled: true }),
  biped: () => glbOf(beast(1)),
  quadruped: () => glbOf(beast(2)),
  lizard: () => glbOf(beast(2, { sprawls: true })),
  insect: () => glbOf(beast(3, { sprawls: true })),
  spider: () => glbOf(beast(4, { sprawls: true })),
  dragon: () => glbOf(beast(2, { wings: true })),
  snake: () => glbOf(beast(0)),
};
