/** The options and the result of rigging. */

import type { CallOptions, Input, MeshInput } from './calls.js';
import type { PresetName, Written } from './output.js';
import type { Axis, Body, Rig } from './rig.js';

export interface SkinOptions extends CallOptions {
  influences?: 4 | 8;
  /**
   * `geometric` uses no network, and loads none. `tokens` generates the skeleton of any body, as `auto` does
   * for a creature.
   */
  method?: 'auto' | 'geometric' | 'tokens';
  /** A whole number, which decides the token method's samples. */
  seed?: number;
  /** Adds shapes that keep the volume of bent elbows, knees and shoulders. */
  correctives?: boolean;
}

export interface RigOptions extends SkinOptions {
  body?: 'auto' | Body;
  /** For the token method: from -1, for fewer joints, to 1, for more. */
  detail?: number;
  up?: Axis;
  front?: Axis;
  /** Sets the defaults of `names`, `rest`, `twist` and `upright` to suit a destination. See `PRESETS`. */
  for?: PresetName;
  /** Whose names a humanoid's joints get. `unreal` and `godot` add a root on the floor, and `godot` its axes. */
  names?: 'mixamo' | 'unreal' | 'vrm' | 'godot' | 'blender';
  /** Moves a humanoid's mesh into a T-pose or an A-pose, which becomes its bind pose. */
  rest?: 'keep' | 't' | 'a';
  /** On each of a humanoid's hands. */
  fingers?: 'auto' | 0 | 1 | 2 | 3 | 4 | 5;
  /** Adds twist bones to a humanoid's upper arms, forearms and thighs. */
  twist?: boolean;
  /** A glTF or GLB whose skeleton is fitted to the mesh, in place of Marrow's own. */
  skeleton?: Exclude<Input, MeshInput>;
  /** Stands the model on the origin, Y up, facing +Z. */
  upright?: boolean;
  /** Scales it to this many metres tall. Implies `upright`. */
  height?: number;
}

export interface RiggedFile extends Written {
  /** Whatever the `format`. */
  glb: Uint8Array<ArrayBuffer>;
  rig: Rig;
}

/** What suits one destination. Every preset also stands the model on the origin, at a plausible size. */
export interface Preset extends Required<Pick<RigOptions, 'names' | 'rest' | 'twist'>> {
  label: string;
  /** One sentence on what it sets. */
  summary: string;
  format: 'glb' | 'fbx';
  /** Whether any body gets a root bone on the floor. */
  root: boolean;
  /** Of an FBX. A GLB is always in metres, with +Y up. */
  up: '+y' | '+z';
  unit: 'm' | 'cm';
}
