/** Keyed by name, so that it survives edits of the skeleton. Every track has one value a key. */
export interface Clip {
  name: string;
  /** Seconds. */
  times: Float32Array;
  /** Four numbers a key: a turn about the joint's own bind axes. */
  rotations: Record<string, Float32Array>;
  /** Three numbers a key: the shift of every root, in model space. */
  offsets?: Float32Array;
  /** Morph weights. */
  shapes?: Record<string, Float32Array>;
  loops: boolean;
}
