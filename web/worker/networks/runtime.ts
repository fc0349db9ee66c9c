/** ONNX Runtime, which both of its builds present in the same way. */
import type * as Ort from 'onnxruntime-web';
import type { Tensor } from '../../core/marrow.js';

export type Tensors = Record<string, Tensor>;
export type Provider = 'webgpu' | 'wasm';
export type Binary = ArrayBuffer | Uint8Array;

/** A model that is ready to run. */
export type Network = (inputs: Tensors) => Promise<Tensors>;

export interface Runtime {
  /** Either build can run a model on WASM. */
  load(model: Binary, on?: Provider): Promise<Network>;
}

const THREAD_TIMEOUT = 120_000; // milliseconds

export interface Threads {
  count: number;
  /** The URL of the module that each of them runs. */
  script: string;
}

/** Without `threads` it needs no shared memory, and so no COOP or COEP headers. */
export function startRuntime(
  ort: typeof Ort,
  binary: Binary,
  provider: Provider,
  threads?: Threads,
): Runtime {
  Object.assign(ort.env.wasm, {
    wasmBinary: binary,
    numThreads: threads?.count ?? 1,
    // A thread that fails to start says nothing.
    initTimeout: threads ? THREAD_TIMEOUT : 0,
    wasmPaths: threads && { mjs: threads.script },
  });
  ort.env.logLevel = 'error';
  return {
    async load(model, on = provider) {
      // On WASM, fusing operators takes longer than it ever saves.
      const graphOptimizationLevel = on === 'wasm' ? 'basic' : 'all';
      const options = {
        executionProviders: [on],
        graphOptimizationLevel,
        logSeverityLevel: 3,
        // Left to itself it reads the outputs back one after another, and each is a wait.
        ...(on === 'webgpu' && { preferredOutputLocation: 'gpu-buffer' as const }),
      } as const;
      const session = await ort.InferenceSession.create(new Uint8Array(model), options);
      return async (inputs) => {
        const feeds = Object.entries(inputs)
          .filter(([name]) => session.inputNames.includes(name))
          .map(([name, { shape, values }]) => [name, new ort.Tensor('float32', values, shape)]);
        const outputs = Object.entries(await session.run(Object.fromEntries(feeds))).map(
          async ([name, tensor]) => [name, { shape: [...tensor.dims], values: await tensor.getData(true) }],
        );
        return Object.fromEntries(await Promise.all(outputs));
      };
    },
  };
}
