import { MODEL_URLS } from 'marrow:models';
import { canRunOnGpu, isGpuAhead } from '../api/webgpu-probe.js';
import { holdLifeline } from './browser-lifeline.js';
import { findThreads } from './networks/browser-threads.js';
import { startRuntime } from './networks/runtime.js';
import { startWebGpu } from './networks/webgpu.js';
import { serveRequests } from './requests.js';

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

async function download(url: string | URL): Promise<ArrayBuffer> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response.arrayBuffer();
}

const handle = serveRequests({
  reply: (reply, transfer) => postMessage(reply, { transfer }),
  loadCore: (url) => download(url ?? new URL('./marrow.wasm', import.meta.url)),
  loadDraco: (url) => download(url ?? new URL('./draco_decoder_gltf.wasm', import.meta.url)),
  loadCodec: (name, url) =>
    download(
      url ??
        (name === 'webp'
          ? new URL('./webp_dec.wasm', import.meta.url)
          : new URL('./basis_transcoder.wasm', import.meta.url)),
    ),
  async startCpu(url, wanted) {
    const [ort, binary, threads] = await Promise.all([
      import('onnxruntime-web/wasm'),
      download(url ?? new URL('./ort-wasm-simd-threaded.wasm', import.meta.url)),
      findThreads(wanted, new URL('./ort-wasm-simd-threaded.js', import.meta.url)),
    ]);
    return startRuntime(ort, binary, 'wasm', threads);
  },
  loadModel: (name, url) => download(url ?? MODEL_URLS[name] ?? `${name}.onnx`),
  gpu: {
    suits: (isAskedFor) => (isAskedFor ? canRunOnGpu() : isGpuAhead()),
    start: (url) =>
      startWebGpu(download(url ?? new URL('./ort-wasm-simd-threaded.jspi.wasm', import.meta.url))),
  },
  readBlob: (blob) => new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob)),
});
holdLifeline();
// Its lazy chunks import this script, which runs it again where its address differs, as under `vite dev`.
self.onmessage ??= (event) => handle(event.data);
