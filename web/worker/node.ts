import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { parentPort } from 'node:worker_threads';
import { openPath } from './files/disk.js';
import { startRuntime } from './networks/runtime.js';
import { countThreads } from './networks/threads.js';
import { serveRequests } from './requests.js';

const read = async (url: string) => readFile(new URL(url, import.meta.url));

const handle = serveRequests({
  reply: (reply, transfer) => parentPort?.postMessage(reply, transfer),
  loadCore: (url) => read(url ?? './marrow.wasm'),
  loadDraco: (url) => read(url ?? './draco_decoder_gltf.wasm'),
  loadCodec: (name, url) => read(url ?? (name === 'webp' ? './webp_dec.wasm' : './basis_transcoder.wasm')),
  async startCpu(url, threads) {
    const [ort, binary] = await Promise.all([
      import('onnxruntime-web'),
      read(url ?? './ort-wasm-simd-threaded.wasm'),
    ]);
    const script = new URL('./ort-wasm-simd-threaded.js', import.meta.url).href;
    return startRuntime(ort, binary, 'wasm', {
      count: countThreads(threads, availableParallelism()),
      script,
    });
  },
  loadModel: (name, url) => read(url ?? `./${name}.onnx`),
  openPath,
});
parentPort?.on('message', handle).on('messageerror', (error) => {
  throw error;
});
