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
  /** Two numbers a vertex. With them, a patch over a cut keeps to the islands of the texture. */
  uvs?: ArrayLike<number>;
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
  /** `ort-wasm-simd-threaded.jspi.wasm`, which runs them on WebGPU. */
  gpuRuntime?: string | URL;
}

export type Stage = 'open' | 'solid' | 'skeleton' | 'skin' | 'fit' | 'write';

export interface Progress {
  stage: Stage;
  /** Share of this call that is done, 0 to 1. */
  fraction: number;
}

/** Rows of RGBA from the top, as in an `ImageData`. */
export interface Pixels {
  width: number;
  height: number;
  data: Uint8Array | Uint8ClampedArray | Uint16Array;
}

/** Pixels, or a PNG or JPEG file. In Node a string is a file's path. */
export type VideoFrame = Pixels | Uint8Array | ArrayBuffer | Blob | string;

/** A fixed camera on a plain background. The first frame shows the whole model in its bind pose. */
export interface Video {
  /** From 2 to 3,000, all of one size. */
  frames: readonly VideoFrame[];
  /** 30 by default. */
  fps?: number;
  /** A grey picture a frame. Near may be light or dark, at any scale. */
  depth?: readonly VideoFrame[];
  /** For the clip and for messages. */
  name?: string;
}

/** An FBX, BVH, GLB or glTF file. */
export type ClipInput = Exclude<Input, MeshInput>;
