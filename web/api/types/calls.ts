/** What every call takes: its input, its progress and its signal. */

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
