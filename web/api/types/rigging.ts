/** The options and the result of rigging. */

import type { Written } from './output.js';
import type { Rig } from './rig.js';

export interface RiggedFile extends Written {
  /** Whatever the `format`. */
  glb: Uint8Array<ArrayBuffer>;
  rig: Rig;
}
