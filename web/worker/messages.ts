/** The data that passes between a rigger and its worker. */
import type { ErrorCode, RigError } from '../api/errors.js';
import type { AssetUrls, Pixels, Stage } from '../api/types/calls.js';
import type { RiggerOptions } from '../api/types/options.js';
import type { Character } from '../api/types/rigger.js';

export interface SourceFile {
  path: string;
  data: Uint8Array | Blob;
}

/** A model as plain data, from which a new worker can open it again. */
export type Source = { character?: number } & (
  | { kind: 'files'; files: SourceFile[] }
  // One that `stays` open gets `files` once it is read: the model and then its side files, which may change on disk.
  | { kind: 'path'; path: string; stays?: boolean; files?: SourceFile[] }
  | { kind: 'arrays'; positions: Float32Array; indices: Uint32Array; uvs?: Float32Array }
  // Two GLBs that Marrow wrote, with the same joints.
  | { kind: 'dressed'; name: string; body: Uint8Array; piece: Uint8Array }
);

/** Another model whose rig a new one follows. */
export interface Guide {
  kind: 'skeleton' | 'revision' | 'piece';
  source: Source;
}

export type Summary = Pick<
  Character,
  | 'name'
  | 'vertexCount'
  | 'triangleCount'
  | 'hasSkeleton'
  | 'hasSavedWork'
  | 'characterCount'
  | 'character'
  | 'shapes'
>;

export interface WorkerSetup extends Pick<RiggerOptions, 'backend' | 'threads'> {
  urls: { [Name in keyof AssetUrls]: string };
}

export type Reply =
  | { kind: 'opening'; file: string }
  | { kind: 'read'; files: SourceFile[] }
  | { kind: 'stage'; stage: Stage; share?: number }
  | { kind: 'done'; value: unknown }
  | { kind: 'failed'; code: ErrorCode; detail: RigError['detail']; file?: string };

/** A video as plain data. Files are decoded one at a time, as the fit reaches them. */
export interface Footage {
  name: string;
  fps: number;
  frames: (Pixels | Source)[];
  /** Empty without. */
  depth: (Pixels | Source)[];
}

export interface Evidence {
  frames: Source[];
  fps: number;
  videos: Footage[];
}
