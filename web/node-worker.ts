import { readFile } from 'node:fs/promises';
import { parentPort } from 'node:worker_threads';
import { openPath } from './files/disk.js';
import { serveRequests } from './worker/requests.js';

const read = (url: string) => readFile(new URL(url, import.meta.url));

const handle = serveRequests({
  reply: (reply, transfer) => parentPort?.postMessage(reply, transfer),
  loadCore: (url) => read(url ?? './marrow.wasm'),
  loadDraco: (url) => read(url ?? './draco_decoder_gltf.wasm'),
  openPath,
});
parentPort?.on('message', handle);
