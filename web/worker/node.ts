import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { parentPort } from 'node:worker_threads';
import { openPath } from './files/disk.js';
import { startOnThread } from './networks/node-runtime.js';
import { countThreads } from './networks/threads.js';
import { serveRequests } from './requests.js';

const beside = (url: string) => new URL(url, import.meta.url);
const read = async (url: string) => readFile(beside(url));

const handle = serveRequests({
  reply: (reply, transfer) => parentPort?.postMessage(reply, transfer),
  loadCore: (url) => read(url ?? './marrow.wasm'),
  loadDraco: (url) => read(url ?? './draco_decoder_gltf.wasm'),
  loadCodec: (name, url) => read(url ?? (name === 'webp' ? './webp_dec.wasm' : './basis_transcoder.wasm')),
  startCpu: (url, threads) =>
    startOnThread(beside('./node-networks.js'), {
      url: beside(url ?? './ort-wasm-simd-threaded.wasm').href,
      threads: {
        count: countThreads(threads, availableParallelism()),
        script: beside('./ort-wasm-simd-threaded.js').href,
      },
    }),
  loadModel: (name, url) => read(url ?? `./${name}.onnx`),
  openPath,
});
parentPort?.on('message', handle).on('messageerror', (error) => {
  throw error;
});
