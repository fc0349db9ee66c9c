/** The library's two objects. */

import type { Input } from './calls.js';
import type { EditVerbs, PoseVerbs } from './editing.js';
import type { FitFileVerbs, FitVerbs } from './evidence.js';
import type { AnimatedFile, MotionVerbs } from './motion.js';
import type {
  AnimateOptions,
  CallOptions,
  ExportOptions,
  FileOptionsOf,
  OptionsOf,
  RiggerOptions,
  RigOptions,
  SkinOptions,
} from './options.js';
import type { BlendShape, Joint, Pose, Quaternion, Rig } from './rig.js';
import type { RiggedFile } from './rigging.js';

/** An opened model. It keeps its solid between calls, so only the first one pays for it. */
export interface Character extends PoseVerbs, EditVerbs, MotionVerbs, FitVerbs {
  /** The model file's name. */
  readonly name: string;
  readonly vertexCount: number;
  readonly triangleCount: number;
  /** Whether the file has a skeleton of its own for `skin`. */
  readonly hasSkeleton: boolean;
  /** Whether Marrow wrote the file, so that `saved` may have work to resume. */
  readonly hasSavedWork: boolean;
  /** How many characters the file has, and which this is, counted from 1. */
  readonly characterCount: number;
  readonly character: number;
  /** The model's own blend shapes. */
  readonly shapes: readonly BlendShape[];
  /** The triangles that the current rig's weights are for, in its bind pose. Without a rig, the model's. */
  mesh(options?: CallOptions): Promise<{ positions: Float32Array; indices: Uint32Array }>;
  /** Fits a skeleton and weights. An existing rig is replaced. */
  rig(options?: RigOptions): Promise<Rig>;
  /** Weights for the file's own skeleton. `body`, `up` and `front` only override the report's guesses. */
  skin(options?: OptionsOf<'skin'>): Promise<Rig>;
  /** Weights for an edited skeleton, which replaces the current one. A moved mesh stays moved. */
  reweight(joints: readonly Joint[], options?: SkinOptions): Promise<Rig>;
  /** Posed positions. Each rotation turns the joint of that name about its own bind axes. */
  pose(pose: Pose | Readonly<Record<string, Quaternion>>, options?: CallOptions): Promise<Float32Array>;
  /** The source asset with the current rig, as a GLB unless told. */
  export(options?: ExportOptions): Promise<Uint8Array<ArrayBuffer>>;
  dispose(): void;
}

export interface Rigger extends FitFileVerbs {
  open(input: Input, options?: FileOptionsOf<'open'>): Promise<Character>;
  /** `open`, `rig`, `export` and `dispose` in one call. */
  rig(input: Input, options?: FileOptionsOf<'rig'>): Promise<RiggedFile>;
  /** `open`, `skin`, `export` and `dispose` in one call. */
  skin(input: Input, options?: FileOptionsOf<'skin'>): Promise<RiggedFile>;
  /** Adds clips to a rigged file. Its skeleton, its weights and its other clips stay as they are. */
  animate(input: Input, options: AnimateOptions): Promise<AnimatedFile>;
  /** Where the networks of later calls run, in place of `createRigger`'s `backend`. */
  setBackend(backend: NonNullable<RiggerOptions['backend']>): Promise<void>;
  /** Ends the worker. */
  dispose(): void;
}
