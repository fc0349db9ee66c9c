import { readFile } from 'node:fs/promises';
import { parentPort } from 'node:worker_threads';
import { openPath } from './files/disk.js';
import { serveRequests } from './worker/requests.js';

const read = async (url: string) => readFile(new URL(url, import.meta.url));

const handle = serveRequests({
  reply: (reply, transfer) => parentPort?.postMessage(reply, transfer),
  loadCore: (url) => read(url ?? './marrow.wasm'),
  loadDraco: (url) => read(url ?? './draco_decoder_gltf.wasm'),
  loadCodec: (name, url) => read(url ?? (name === 'webp' ? './webp_dec.wasm' : './basis_transcoder.wasm')),
  loadRuntime: (url) => read(url ?? './ort-wasm-simd-threaded.wasm'),
  loadModel: (name, url) => read(url ?? `./${name}.onnx`),
  openPath,
});
parentPort?.on('message', handle);
