import type { Move } from '../move.js';

/** A test of the rig: the back and each kind of limb bend both ways. */
// biome-ignore format: one key a line
export const range: Move = {
  seconds: 10, loops: true,
  keys: [{ at: 0, flex: 0 }, { at: 1, ease: 'even', flex: 1 }],
};
