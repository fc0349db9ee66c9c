import { isOutOfMemory, messageOf, NETWORKS_LACK_MEMORY } from '../../api/errors.js';
import type { InferenceRequest, InferenceResult } from '../../core/marrow.js';
import type { Host } from '../host.js';
import type { WorkerSetup } from '../messages.js';
import type { Network, Runtime, Tensors } from './runtime.js';

// It runs once a token, and reading each answer back from a GPU costs more than computing it.
const STEPWISE = 'rig-decoder';

// What runs next, and so is worth loading meanwhile.
const FOLLOWERS: Record<string, string[]> = {
  body: ['hand', 'skin'],
  'rig-encoder': [STEPWISE, 'skin-decoder'],
};

/** A network cannot run on any backend. The message opens a sentence. */
class NetworkFailure extends Error {}

/** Remembers results by key, but not failures, which may pass. */
function cached<Result>(make: (key: string) => Promise<Result>): (key?: string) => Promise<Result> {
  const results = new Map<string, Promise<Result>>();
  return (key = '') => {
    const result = results.get(key) ?? make(key);
    results.set(key, result);
    result.catch(() => results.delete(key));
    return result;
  };
}

const briefly = (error: unknown) => messageOf(error).split('\n')[0]?.slice(0, 200);

function failing<Result>(what: string, result: Promise<Result>): Promise<Result> {
  return result.catch((error) => {
    if (error instanceof NetworkFailure) throw error;
    throw new NetworkFailure(isOutOfMemory(error) ? NETWORKS_LACK_MEMORY : `${what} (${briefly(error)})`);
  });
}

/** Runs the shipped models on WebGPU until that fails once, and otherwise on WASM. All loads on first use. */
export function createNetworks(host: Host, { urls, backend, threads }: WorkerSetup) {
  const fileOf = cached((model) =>
    failing(
      `The ${model} network did not load`,
      host.loadModel(model, urls.models && `${urls.models.replace(/\/?$/, '/')}${model}.onnx`),
    ),
  );

  let gpuWorks = backend !== 'wasm';
  const startGpu = cached(async () => host.startGpu?.(urls.gpuRuntime, backend === 'webgpu'));
  const startWasm = cached(() => failing('ONNX Runtime did not load', host.startCpu(urls.runtime, threads)));
  const loaderOf = (start: () => Promise<Runtime | undefined>) =>
    cached(async (model): Promise<Network | undefined> => {
      const [runtime, file] = await Promise.all([start(), fileOf(model)]);
      return runtime?.load(file, model === STEPWISE ? 'wasm' : undefined);
    });
  const [onGpu, onWasm] = [loaderOf(startGpu), loaderOf(startWasm)];

  async function runOnGpu(
    { model, inputs }: InferenceRequest,
    warnings: string[],
  ): Promise<Tensors | undefined> {
    try {
      return await (await onGpu(model))?.(inputs);
    } catch (error) {
      if (error instanceof NetworkFailure) throw error;
      gpuWorks = false;
      warnings.push(`WebGPU failed (${briefly(error)}), so the networks went on with WASM.`);
      return undefined;
    }
  }

  return async function runNetwork(request: InferenceRequest): Promise<InferenceResult> {
    const { model, inputs } = request;
    const warnings: string[] = [];
    for (const next of FOLLOWERS[model] ?? []) void fileOf(next);
    try {
      const fromGpu = gpuWorks && (await runOnGpu(request, warnings));
      if (fromGpu) return { outputs: fromGpu, backend: 'webgpu', warnings };
      const network = (await failing(`The ${model} network did not load`, onWasm(model))) as Network;
      const outputs = await failing(`The ${model} network failed`, network(inputs));
      return { outputs, backend: 'wasm', warnings };
    } catch (error) {
      if (!(error instanceof NetworkFailure)) throw error;
      return { failure: error.message, warnings };
    }
  };
}

export type RunNetwork = ReturnType<typeof createNetworks>;
