import { isLifeline, watchLifeline } from './browser-lifeline.js';
import { createRiggerOn } from './client/rigger.js';
import { hasAdapter } from './networks/adapter.js';
import type { Rigger, RiggerOptions } from './types.js';

export * from './api.js';

/** Where `backend: 'auto'` would run the networks, and so which runtime to keep for use offline. */
export async function chooseBackend(): Promise<'webgpu' | 'wasm'> {
  return (await hasAdapter(false).catch(() => false)) ? 'webgpu' : 'wasm';
}

/** Makes a rigger. Its worker starts on first use. */
export function createRigger(options?: RiggerOptions): Rigger {
  return createRiggerOn(
    {
      readsPaths: false,
      resolveUrl: (url) => new URL(url, location.href).href,
      portable: async (blob) => blob,
      spawn(url, { onReply, onCrash }) {
        // Bundlers find the worker only in this literal form.
        const worker = url
          ? new Worker(url, { type: 'module' })
          : new Worker(new URL('./browser-worker.js', import.meta.url), { type: 'module' });
        worker.onmessage = ({ data }) =>
          isLifeline(data) ? watchLifeline(data, () => onCrash('the browser ended it')) : onReply(data);
        worker.onmessageerror = () => onCrash('its reply could not be read');
        worker.onerror = (event) => {
          event.preventDefault();
          onCrash(event.message ?? 'its script did not load');
        };
        return {
          post: (request) => worker.postMessage(request),
          setBusy() {},
          end: () => worker.terminate(),
        };
      },
    },
    options,
  );
}
