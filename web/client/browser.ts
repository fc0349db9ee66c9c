import type { RiggerOptions } from '../api/types/options.js';
import type { Rigger } from '../api/types/rigger.js';
import { isGpuAhead } from '../api/webgpu-probe.js';
import type { Lifeline } from '../worker/browser-lifeline.js';
import { createRiggerOn } from './rigger.js';

export * from '../api/index.js';
export { type Forecast, probeBackends } from '../api/webgpu-probe.js';

/** Where `backend: 'auto'` would run the networks, and so which runtime to keep for use offline. */
export async function chooseBackend(): Promise<'webgpu' | 'wasm'> {
  return (await isGpuAhead()) ? 'webgpu' : 'wasm';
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

const isLifeline = (message: object): message is Lifeline => 'lock' in message;

function watchLifeline({ lock }: Lifeline, onDeath: () => void): void {
  navigator.locks.request(lock, onDeath).catch(() => {});
}
