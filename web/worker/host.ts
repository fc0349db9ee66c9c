import type { Entry, Folder } from '../files/folder.js';
import type { Reply } from '../protocol.js';

/** What differs between Node and a browser inside the worker. */
export interface Host {
  reply(reply: Reply, transfer: ArrayBuffer[]): void;
  loadCore(url?: string): Promise<ArrayBuffer | Uint8Array>;
  loadDraco(url?: string): Promise<ArrayBuffer | Uint8Array>;
  /** Synchronous, because the core asks for side files as it reads. */
  readBlob?(blob: Blob): Uint8Array;
  openPath?(path: string): { model: Entry; folder: Folder };
}
