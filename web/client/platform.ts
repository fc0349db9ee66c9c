import type { Reply } from '../worker/messages.js';
import type { Request } from '../worker/protocol.js';

export interface WorkerHandle {
  post(request: Request): void;
  setBusy(busy: boolean): void;
  end(): void;
}

/** What differs between Node and a browser on the caller's side. */
export interface Platform {
  readsPaths: boolean;
  resolveUrl(url: string | URL): string;
  /** A blob's content in a form that the worker can read. */
  portable(blob: Blob): Promise<Blob | Uint8Array>;
  spawn(
    url: string | undefined,
    events: { onReply(reply: Reply): void; onCrash(cause: unknown): void },
  ): WorkerHandle;
}
