import { isOutOfMemory, messageOf } from '../../api/errors.js';
import { type Notice, type NoticeCode, notice } from '../../api/notices.js';
import type { InferenceRequest, InferenceResult } from '../../core/marrow.js';
import type { Host } from '../host.js';
import type { WorkerSetup } from '../messages.js';
import type { Network, Runtime, Tensors } from './runtime.js';

// It runs once a token, and reading each answer back from a GPU costs more than computing it.
const STEPWISE = 'rig-decoder';

// What runs next, and so is worth loading meanwhile.
const FOLLOWERS: Record<string, string[]> = {
  body: ['hand', 'skin'],
  animal: ['skin'],
  'rig-encoder': [STEPWISE, 'skin-decoder'],
};

/** A network cannot run on any backend. */
class NetworkFailure extends Error {
  constructor(readonly notice: Notice) {
    super(notice.code);
  }
}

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

const briefly = (error: unknown) => messageOf(error).split('\n', 1).join().slice(0, 200);

function failing<Result>(
  code: NoticeCode,
  network: string | undefined,
  result: Promise<Result>,
): Promise<Result> {
  return result.catch((error) => {
    if (error instanceof NetworkFailure) throw error;
    const values = { ...(network && { network }), cause: briefly(error) };
    throw new NetworkFailure(isOutOfMemory(error) ? notice('NETWORKS_OUT_OF_MEMORY') : notice(code, values));
  });
}

/** Runs the shipped models on WebGPU until that fails once, and otherwise on WASM. All loads on first use. */
export function createNetworks(host: Host, { urls, backend, threads }: WorkerSetup) {
  const fileOf = cached((model) =>
    failing(
      'NETWORK_NOT_LOADED',
      model,
      host.loadModel(model, urls.models && `${urls.models.replace(/\/?$/, '/')}${model}.onnx`),
    ),
  );

  let gpuWorks = backend !== 'wasm';
  const startGpu = cached(async () => host.startGpu?.(urls.gpuRuntime, backend === 'webgpu'));
  const startWasm = cached(() =>
    failing('RUNTIME_NOT_LOADED', undefined, host.startCpu(urls.runtime, threads)),
  );
  const loaderOf = (start: () => Promise<Runtime | undefined>) =>
    cached(async (model): Promise<Network | undefined> => {
      const [runtime, file] = await Promise.all([start(), fileOf(model)]);
      return runtime?.load(file, model === STEPWISE ? 'wasm' : undefined);
    });
  const [onGpu, onWasm] = [loaderOf(startGpu), loaderOf(startWasm)];

  async function runOnGpu(
    { model, inputs }: InferenceRequest,
    notices: Notice[],
  ): Promise<Tensors | undefined> {
    try {
      return await (await onGpu(model))?.(inputs);
    } catch (error) {
      if (error instanceof NetworkFailure) throw error;
      gpuWorks = false;
      notices.push(notice('WEBGPU_FAILED', { cause: briefly(error) }));
      return undefined;
    }
  }

  return async function runNetwork(request: InferenceRequest): Promise<InferenceResult> {
    const { model, inputs } = request;
    const notices: Notice[] = [];
    for (const next of FOLLOWERS[model] ?? []) void fileOf(next);
    try {
      const fromGpu = gpuWorks && (await runOnGpu(request, notices));
      if (fromGpu) return { outputs: fromGpu, backend: 'webgpu', notices };
      const network = (await failing('NETWORK_NOT_LOADED', model, onWasm(model))) as Network;
      const outputs = await failing('NETWORK_FAILED', model, network(inputs));
      return { outputs, backend: 'wasm', notices };
    } catch (error) {
      if (!(error instanceof NetworkFailure)) throw error;
      return { failure: error.notice, notices };
    }
  };
}

export type RunNetwork = ReturnType<typeof createNetworks>;
