/** The other end of node-thread.ts. If that thread dies, so does this one, which the rigger then replaces. */
import { Worker } from 'node:worker_threads';
import type { Binary, Runtime, Tensors, Threads } from './runtime.js';

export interface ThreadSetup {
  url: string;
  threads: Threads;
}

export interface ThreadRequest {
  id: number;
  body:
    | { kind: 'start' }
    | { kind: 'load'; model: Binary }
    | { kind: 'run'; network: number; inputs: Tensors };
}

export interface ThreadReply {
  id: number;
  value?: unknown;
  failure?: string;
}

export async function startOnThread(script: URL, workerData: ThreadSetup): Promise<Runtime> {
  const thread = new Worker(script, { workerData });
  const waiting = new Map<number, (reply: ThreadReply) => void>();
  let count = 0;
  thread.on('message', (reply: ThreadReply) => waiting.get(reply.id)?.(reply));

  async function ask<Value>(body: ThreadRequest['body']): Promise<Value> {
    const id = count++;
    thread.postMessage({ id, body } satisfies ThreadRequest);
    const { value, failure } = await new Promise<ThreadReply>((resolve) => waiting.set(id, resolve));
    waiting.delete(id);
    if (failure !== undefined) throw new Error(failure);
    return value as Value;
  }

  await ask({ kind: 'start' }).catch((error) => thread.terminate().then(() => Promise.reject(error)));
  return {
    async load(model) {
      const network = await ask<number>({ kind: 'load', model });
      return (inputs) => ask({ kind: 'run', network, inputs });
    },
  };
}
