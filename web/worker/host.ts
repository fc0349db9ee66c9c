import type { CodecName } from './files/codecs.js';
import type { Entry, Folder } from './files/folder.js';
import type { Reply } from './messages.js';
import type { Binary, Runtime } from './networks/runtime.js';

/** What differs between Node and a browser inside the worker. */
export interface Host {
  reply(reply: Reply, transfer: ArrayBuffer[]): void;
  loadCore(url?: string): Promise<Binary>;
  loadDraco(url?: string): Promise<Binary>;
  loadCodec(name: CodecName, url?: string): Promise<Binary>;
  loadModel(name: string, url?: string): Promise<Binary>;
  startCpu(url: string | undefined, threads: number | undefined): Promise<Runtime>;
  gpu?: {
    /** Whether WebGPU is ahead of WASM or, if it `isAskedFor`, whether it can run at all. */
    suits(isAskedFor: boolean): Promise<boolean>;
    start(url: string | undefined): Promise<Runtime>;
  };
  /** Synchronous, because the core asks for side files as it reads. */
  readBlob?(blob: Blob): Uint8Array;
  openPath?(path: string): { model: Entry; folder: Folder };
}
