import { isOutOfMemory, messageOf } from '../../api/errors.js';
import { type Notice, type NoticeCode, notice } from '../../api/notices.js';
import type { InferenceRequest, InferenceResult } from '../../core/marrow.js';
import { cached } from '../cached.js';
import type { Host } from '../host.js';
import type { WorkerSetup } from '../messages.js';
import type { Network, Runtime, Tensors } from './runtime.js';

// It runs once a token, and reading each answer back from a GPU costs more than computing it.
const STEPWISE = 'rig-decoder';

// What runs next, and so is worth loading meanwhile.
const FOLLOWERS: Record<string, string[]> = {
  body: ['hand'],
  hand: ['skin'],
  animal: ['skin'],
  'rig-encoder': [STEPWISE, 'skin-decoder'],
};

/** A network cannot run on any backend. */
class NetworkFailure extends Error {
  constructor(readonly notice: Notice) {
    super(notice.code);
  }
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

/** Runs the shipped models on WebGPU until that fails once, and otherwise on WASM. */
export function createNetworks(host: Host, { urls, backend = 'auto', threads }: WorkerSetup) {
  const fileOf = cached((model) =>
    failing(
      'NETWORK_NOT_LOADED',
      model,
      host.loadModel(model, urls.models && `${urls.models.replace(/\/?$/, '/')}${model}.onnx`),
    ),
  );

  let hasGpuFailed = false;
  const suitsGpu = cached(async (choice) => choice !== 'wasm' && host.gpu?.suits(choice === 'webgpu'));
  const startGpu = cached(async () => host.gpu?.start(urls.gpuRuntime));
  const usesGpu = async () => !hasGpuFailed && suitsGpu(backend).catch(() => false);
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
      hasGpuFailed = true;
      notices.push(notice('WEBGPU_FAILED', { cause: briefly(error) }));
      return undefined;
    }
  }

  /** Whatever fails is tried again, and reported, when the network is run. */
  const prepare = async (model: string) => void ((await usesGpu()) ? onGpu : onWasm)(model);

  async function run(request: InferenceRequest): Promise<InferenceResult> {
    const { model, inputs } = request;
    const notices: Notice[] = [];
    const followers = FOLLOWERS[model] ?? [];
    for (const next of followers) void fileOf(next);
    try {
      const fromGpu = (await usesGpu()) && (await runOnGpu(request, notices));
      if (fromGpu) return { outputs: fromGpu, backend: 'webgpu', notices };
      const network = (await failing('NETWORK_NOT_LOADED', model, onWasm(model))) as Network;
      const outputs = await failing('NETWORK_FAILED', model, network(inputs));
      for (const next of followers) void prepare(next);
      return { outputs, backend: 'wasm', notices };
    } catch (error) {
      if (!(error instanceof NetworkFailure)) throw error;
      return { failure: error.notice, notices };
    }
  }

  return {
    run,
    preload(): void {
      void prepare('surface');
      void fileOf('skin');
    },
    setBackend(chosen: WorkerSetup['backend']): void {
      backend = chosen ?? 'auto';
    },
  };
}

export type RunNetwork = ReturnType<typeof createNetworks>['run'];
