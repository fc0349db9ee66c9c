/** Under Node, ONNX Runtime has a thread of its own, so that it starts and loads models while the core works. */
import { readFile } from 'node:fs/promises';
import { parentPort, workerData } from 'node:worker_threads';
import * as ort from 'onnxruntime-web';
import { messageOf } from '../../api/errors.js';
import type { ThreadReply, ThreadRequest, ThreadSetup } from './node-runtime.js';
import { type Network, startRuntime } from './runtime.js';

const { url, threads } = workerData as ThreadSetup;
const starting = readFile(new URL(url)).then((binary) => startRuntime(ort, binary, 'wasm', threads));
const networks: Network[] = [];
let queue: Promise<unknown> = starting.catch(() => {});

async function answer(request: ThreadRequest['body']): Promise<unknown> {
  const runtime = await starting;
  if (request.kind === 'load') return networks.push(await runtime.load(request.model)) - 1;
  return request.kind === 'run' ? networks[request.network]?.(request.inputs) : undefined;
}

const reply = (message: ThreadReply) => parentPort?.postMessage(message);
parentPort?.on('message', ({ id, body }: ThreadRequest) => {
  queue = queue
    .then(() => answer(body))
    .then(
      (value) => reply({ id, value }),
      (error) => reply({ id, failure: messageOf(error) }),
    );
});
