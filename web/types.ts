/** The library's public data. Everything here is plain: it survives `structuredClone`. */

import type { OutputOptions, PresetName, Written } from './engines/types.js';
import type { FitFileVerbs, FitVerbs } from './fit/types.js';
import type { AnimatedFile, AnimateOptions, MotionVerbs } from './motion/types.js';
import type { Basis } from './pose/basis.js';
import type {
  BlendShape,
  Corrective,
  EditVerbs,
  ExportOptions,
  Limb,
  Pose,
  PoseVerbs,
  Touch,
  Trunk,
} from './pose/types.js';

export type Axis = '+x' | '-x' | '+y' | '-y' | '+z' | '-z';
export type Body = 'humanoid' | 'creature';
export type Vector = [x: number, y: number, z: number];
export type Quaternion = [x: number, y: number, z: number, w: number];

/** A file by its path inside the drop, such as `textures/skin.png`. */
export interface NamedFile {
  name: string;
  data: Uint8Array | ArrayBuffer | Blob;
}

/** Bare geometry: three numbers a vertex, and three indices a triangle (in order when omitted). */
export interface MeshInput {
  positions: ArrayLike<number>;
  indices?: ArrayLike<number>;
}

/**
 * One model: alone, with its side files, or in a zip. Bytes without a name are recognised by content.
 * In Node a string is a file's path, and side files are looked for in its folder.
 */
export type Input =
  File | NamedFile | Iterable<File | NamedFile> | Blob | Uint8Array | ArrayBuffer | MeshInput | string;

/** Where to load the library's own files from, when they are not beside its script. */
export interface AssetUrls {
  /** `browser-worker.js`, or `node-worker.js` in Node. */
  worker?: string | URL;
  /** `marrow.wasm`. */
  core?: string | URL;
  /** `draco_decoder_gltf.wasm`, loaded only for files that need it. */
  draco?: string | URL;
  /** `webp_dec.wasm`, loaded only to put a WebP texture into an FBX or a VRM. */
  webp?: string | URL;
  /** `basis_transcoder.wasm`, likewise for KTX2. */
  basis?: string | URL;
  /** The folder that holds the `.onnx` files. */
  models?: string | URL;
  /** `ort-wasm-simd-threaded.wasm`, which runs the networks on WASM. */
  runtime?: string | URL;
  /** `ort-wasm-simd-threaded.asyncify.wasm`, which runs them on WebGPU. */
  gpuRuntime?: string | URL;
}

export interface RiggerOptions {
  assets?: AssetUrls;
  /**
   * Where the networks run. `auto` takes WebGPU on a hardware adapter, and `webgpu` on a software one too.
   * Both fall back to WASM.
   */
  backend?: 'auto' | 'webgpu' | 'wasm';
  /**
   * How many threads the networks get on WASM, up to 2. The rig is the same for any number. Default: half the
   * cores. A page gets one unless it is cross-origin isolated.
   */
  threads?: number;
}

/** What ran the networks. `geometric` means that none ran. */
export type Backend = 'webgpu' | 'wasm' | 'geometric';

export type Stage = 'open' | 'solid' | 'skeleton' | 'skin' | 'fit' | 'write';

export interface Progress {
  stage: Stage;
  /** Share of this call that is done, 0 to 1. */
  fraction: number;
}

export interface CallOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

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

export interface Joint {
  name: string;
  /** Index of the parent, which precedes this joint; -1 at a root. */
  parent: number;
  /** Model space, bind pose. */
  position: Vector;
  /** Model space, bind pose. On a fitted skeleton +Y runs along the bone. */
  rotation: Quaternion;
  /** False for a tip, which only marks where its parent's bone ends. */
  deforms: boolean;
}

export interface Report {
  body: Body;
  plan: string;
  /** In the input's axes, like `front`, even when the output is `upright`. */
  up: Axis;
  front: Axis;
  /** How many joints the skeleton has, tips included. */
  joints: number;
  /** 0 to 1. */
  confidence: number;
  warnings: string[];
  backend: Backend;
  seconds: number;
}

/** `joint` turns about its +Y, or about `axis`, by `share` of the turn that `source` makes about the same line. */
export interface Twist {
  joint: number;
  source: number;
  share: number;
  /** In the joint's own space, where the limb runs along its X, as with the Unreal preset. */
  axis?: Vector;
}

/** A place that will not deform well: a sphere in the space of the joints. */
export interface Flaw {
  /** Also among the report's warnings. */
  message: string;
  centre: Vector;
  radius: number;
}

export interface Rig {
  joints: Joint[];
  influences: 4 | 8;
  /** `influences` joint indices a vertex, strongest first, in the caller's vertex order. */
  skinIndices: Uint16Array;
  /** The matching weights. Each vertex's sum to one. */
  skinWeights: Float32Array;
  /** Only if `rest` or `upright` moved the mesh: three numbers a vertex, in the space of `joints`. */
  positions?: Float32Array;
  /** How to drive the twist bones. `pose` does it. */
  twists: Twist[];
  /** Worst first. */
  flaws: Flaw[];
  /** The token method's next best skeletons, best first. `reweight` takes one. */
  alternatives: Joint[][];
  /** Legs first, from front to back. */
  limbs: Limb[];
  trunk: Trunk;
  /** The pins and strokes that the weights include, oldest first. */
  touches: Touch[];
  /** Empty unless asked for. */
  correctives: Corrective[];
  report: Report;
  /** What `setRig` needs beside the rest. Keep it as it is. */
  basis: Basis;
}

export interface RiggedFile extends Written {
  /** Whatever the `format`. */
  glb: Uint8Array<ArrayBuffer>;
  rig: Rig;
}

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
  /** The model's own blend shapes. */
  readonly shapes: readonly BlendShape[];
  /** Fits a skeleton and weights. An existing rig is replaced. */
  rig(options?: RigOptions): Promise<Rig>;
  /** Weights for the file's own skeleton. `body`, `up` and `front` only override the report's guesses. */
  skin(options?: RigOptions): Promise<Rig>;
  /** Weights for an edited skeleton, which replaces the current one. A moved mesh stays moved. */
  reweight(joints: readonly Joint[], options?: SkinOptions): Promise<Rig>;
  /** Posed positions. Each rotation turns the joint of that name about its own bind axes. */
  pose(pose: Pose | Readonly<Record<string, Quaternion>>, options?: CallOptions): Promise<Float32Array>;
  /** The source asset with the current rig, as a GLB unless told. */
  export(options?: ExportOptions): Promise<Uint8Array<ArrayBuffer>>;
  dispose(): void;
}

export interface Rigger extends FitFileVerbs {
  open(input: Input, options?: CallOptions): Promise<Character>;
  /** `open`, `rig`, `export` and `dispose` in one call. */
  rig(input: Input, options?: RigOptions & OutputOptions): Promise<RiggedFile>;
  /** `open`, `skin`, `export` and `dispose` in one call. */
  skin(input: Input, options?: RigOptions & OutputOptions): Promise<RiggedFile>;
  /** Adds clips to a rigged file. Its skeleton, its weights and its other clips stay as they are. */
  animate(input: Input, options: AnimateOptions): Promise<AnimatedFile>;
  /** Ends the worker. */
  dispose(): void;
}
