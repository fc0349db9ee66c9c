import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import type { RiggerOptions } from '../api/types/options.js';
import type { Rigger } from '../api/types/rigger.js';
import { createRiggerOn } from './rigger.js';

export * from '../api/index.js';

/** Node has no WebGPU. */
export async function chooseBackend(): Promise<'webgpu' | 'wasm'> {
  return 'wasm';
}

export async function probeBackends(): Promise<undefined> {}

/** Makes a rigger. Its worker starts on first use, and keeps the process alive only during a call. */
export function createRigger(options?: RiggerOptions): Rigger {
  return createRiggerOn(
    {
      readsPaths: true,
      resolveUrl: (url) => (/^[a-z]{2,}:/i.test(String(url)) ? String(url) : pathToFileURL(String(url)).href),
      // A worker could not read a Blob synchronously, nor receive one that a file backs.
      portable: async (blob) => new Uint8Array(await blob.arrayBuffer()),
      spawn(url, { onReply, onCrash }) {
        // The host's flags, such as --input-type, may not suit the worker.
        const worker = new Worker(new URL(url ?? './node-worker.js', import.meta.url), { execArgv: [] });
        worker.on('message', onReply).on('error', onCrash).on('messageerror', onCrash);
        worker.on('exit', (status) => onCrash(`it exited with status ${status}`));
        return {
          post: (request) => worker.postMessage(request),
          setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
          end: () => void worker.terminate(),
        };
      },
    },
    options,
  );
}
