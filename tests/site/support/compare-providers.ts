import type * as Ort from 'onnxruntime-web';

export interface Comparison {
  /** The size of the network's file. */
  bytes: number;
  dispatches: number;
  /** For read-backs, of which those that overlap count once. */
  waits: number;
  /** By output: the largest difference, as a share of the largest value if that is above one. */
  gaps: Record<string, number>;
}

/**
 * Runs in the worker, as text. Each session that is meant for WebGPU then runs on WASM, and its first request also
 * runs on WebGPU. So both get the same input, and the slow software adapter runs each network only once.
 */
export function compareProviders({ InferenceSession, Tensor }: typeof Ort): Comparison[] {
  const comparisons: Comparison[] = [];
  const create = InferenceSession.create.bind(InferenceSession);
  const count = (name: string): number => Reflect.get(self, name);

  function gapOf(expected: Float32Array, actual: Float32Array): number {
    const scale = expected.reduce((most, value) => Math.max(most, Math.abs(value)), 1);
    return (
      expected.reduce((most, value, at) => Math.max(most, Math.abs(value - Number(actual[at]))), 0) / scale
    );
  }

  /** Where a network takes a batch of any size, the start of the batch. */
  function shortened({ inputMetadata }: Ort.InferenceSession, feeds: Ort.InferenceSession.FeedsType) {
    const shapes = new Map(inputMetadata.map((input) => [input.name, input.isTensor ? input.shape : []]));
    const batch = [...shapes.values()][0]?.[0];
    if (typeof batch !== 'string' || [...shapes.values()].some((shape) => shape.includes(batch, 1)))
      return feeds;
    const inputs = Object.entries(feeds).map(([name, tensor]) => {
      if (shapes.get(name)?.[0] !== batch) return [name, tensor];
      const [count = 0, ...rest] = tensor.dims;
      const kept = Math.ceil(count / 32);
      return [
        name,
        new Tensor(tensor.type, tensor.data.slice(0, (kept * tensor.size) / count), [kept, ...rest]),
      ];
    });
    return Object.fromEntries(inputs);
  }

  async function createCompared(model: Uint8Array, options: Ort.InferenceSession.SessionOptions) {
    if (options.executionProviders?.[0] !== 'webgpu') return create(model, options);
    const gpu = await create(model, options);
    const wasm = await create(model, { executionProviders: ['wasm'], graphOptimizationLevel: 'basic' });
    let isCompared = false;
    async function run(feeds: Ort.InferenceSession.FeedsType) {
      if (isCompared) return wasm.run(feeds);
      isCompared = true;
      const [dispatches, waits, fewer] = [count('dispatches'), count('waits'), shortened(wasm, feeds)];
      const [expected, actual] = [await wasm.run(fewer), await gpu.run(fewer)];
      const gaps = Object.entries(expected).map(async ([name, { data }]) => [
        name,
        gapOf(data as Float32Array, (await actual[name]?.getData()) as Float32Array),
      ]);
      comparisons.push({
        bytes: model.length,
        gaps: Object.fromEntries(await Promise.all(gaps)),
        dispatches: count('dispatches') - dispatches,
        waits: count('waits') - waits,
      });
      return wasm.run(feeds);
    }
    return { inputNames: gpu.inputNames, run };
  }

  Object.assign(InferenceSession, { create: createCompared });
  return comparisons;
}
