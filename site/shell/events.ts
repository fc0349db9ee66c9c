import type { Rig } from 'marrow-rig';

/** The `detail` of each event of `<marrow-rigger>`. They bubble. */
export interface RiggerEventDetails {
  /** A model was rigged, or its rig was corrected, or such a change was undone. `rig` is a copy. */
  'marrow-rig': { name: string; rig: Rig };
  /** The rig, the pose, a clip or an option changed. */
  'marrow-change': { name: string };
  /** The user pressed Download. `preventDefault()` keeps the browser from saving the file. */
  'marrow-download': { file: File };
  /** The editor is showing this error. */
  'marrow-error': { error: Error };
}

export type RiggerEventMap = { [Type in keyof RiggerEventDetails]: CustomEvent<RiggerEventDetails[Type]> };
