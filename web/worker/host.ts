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
  /** Undefined where there is no adapter to use. */
  startGpu?(url: string | undefined, acceptsSoftware: boolean): Promise<Runtime | undefined>;
  /** Synchronous, because the core asks for side files as it reads. */
  readBlob?(blob: Blob): Uint8Array;
  openPath?(path: string): { model: Entry; folder: Folder };
}
