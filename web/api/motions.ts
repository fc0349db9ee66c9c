/** The built-in motions by group, in the order that a list shows them. */
export const MOTION_GROUPS = {
  'Getting about': [
    'idle',
    'walk',
    'trot',
    'run',
    'sprint',
    'walk-back',
    'strafe-left',
    'strafe-right',
    'turn-left',
    'turn-right',
    'crouch',
    'sneak',
    'swim',
    'slither',
  ],
  'In the air': ['jump', 'jump-start', 'fall', 'land', 'take-off', 'fly', 'glide'],
  Fighting: ['attack', 'punch', 'kick', 'block', 'shoot', 'cast', 'throw', 'hit', 'death', 'get-up'],
  Everyday: ['sit', 'lie', 'eat', 'pick-up', 'talk', 'wave', 'cheer', 'dance'],
  Tests: ['range'],
} as const;

/** `range` is a range-of-motion test. */
export type MotionName = (typeof MOTION_GROUPS)[keyof typeof MOTION_GROUPS][number];

export const MOTION_NAMES: readonly MotionName[] = Object.freeze(Object.values(MOTION_GROUPS).flat());
