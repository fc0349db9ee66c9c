/** The library's public data. Everything here is plain: it survives `structuredClone`. */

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
}

export interface RiggerOptions {
  assets?: AssetUrls;
}

export type Stage = 'open' | 'solid' | 'skeleton' | 'skin' | 'write';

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
  method?: 'auto' | 'geometric';
  /** A whole number. The geometric method draws no random numbers, so every seed gives one result. */
  seed?: number;
}

export interface RigOptions extends SkinOptions {
  body?: 'auto' | Body;
  up?: Axis;
  front?: Axis;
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
  up: Axis;
  front: Axis;
  /** How many joints the skeleton has, tips included. */
  joints: number;
  /** 0 to 1. */
  confidence: number;
  warnings: string[];
  backend: string;
  seconds: number;
}

export interface Rig {
  joints: Joint[];
  influences: 4 | 8;
  /** `influences` joint indices a vertex, strongest first, in the caller's vertex order. */
  skinIndices: Uint16Array;
  /** The matching weights. Each vertex's sum to one. */
  skinWeights: Float32Array;
  report: Report;
}

export interface RiggedFile {
  glb: Uint8Array<ArrayBuffer>;
  rig: Rig;
}

/** An opened model. It keeps its solid between calls, so only the first one pays for it. */
export interface Character {
  /** The model file's name. */
  readonly name: string;
  readonly vertexCount: number;
  readonly triangleCount: number;
  /** Whether the file has a skeleton of its own for `skin`. */
  readonly hasSkeleton: boolean;
  /** Fits a skeleton and weights. An existing rig is replaced. */
  rig(options?: RigOptions): Promise<Rig>;
  /** Weights for the file's own skeleton. `body`, `up` and `front` only override the report's guesses. */
  skin(options?: RigOptions): Promise<Rig>;
  /** Weights for an edited skeleton, which replaces the current one. */
  reweight(joints: readonly Joint[], options?: SkinOptions): Promise<Rig>;
  /** Posed positions. Each rotation turns the joint of that name about its own bind axes. */
  pose(rotations: Readonly<Record<string, Quaternion>>, options?: CallOptions): Promise<Float32Array>;
  /** The source asset with the latest rig, as a GLB. */
  export(options?: CallOptions): Promise<Uint8Array<ArrayBuffer>>;
  dispose(): void;
}

export interface Rigger {
  open(input: Input, options?: CallOptions): Promise<Character>;
  /** `open`, `rig`, `export` and `dispose` in one call. */
  rig(input: Input, options?: RigOptions): Promise<RiggedFile>;
  /** `open`, `skin`, `export` and `dispose` in one call. */
  skin(input: Input, options?: RigOptions): Promise<RiggedFile>;
  /** Ends the worker. */
  dispose(): void;
}
