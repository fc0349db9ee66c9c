import { type Binary, type Runtime, startRuntime } from './runtime.js';

/** A failing device throws nothing: it falls silent, or gives numbers that it never computed. */
class DeviceMonitor {
  readonly #failure = new AbortController();

  add(device: GPUDevice): void {
    void device.lost.then(() => this.#failure.abort(new Error('its device was lost')));
    device.addEventListener('uncapturederror', ({ error }) => this.#failure.abort(new Error(error.message)));
  }

  /** Not `Promise.race`, which would keep every result for as long as the device lives. */
  async guard<Result>(start: () => Promise<Result>): Promise<Result> {
    const { signal } = this.#failure;
    signal.throwIfAborted();
    const done = new AbortController();
    return new Promise<Result>((resolve, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason), { signal: done.signal });
      start().then(resolve, reject);
    }).finally(() => done.abort());
  }
}

export async function startWebGpu(loading: Promise<Binary>): Promise<Runtime> {
  const [ort, binary] = await Promise.all([import('onnxruntime-web/jspi'), loading]);
  const runtime = startRuntime(ort, binary, 'webgpu');
  const monitor = new DeviceMonitor();
  return {
    async load(model, on) {
      if (on === 'wasm') return runtime.load(model, on);
      const network = await monitor.guard(() => runtime.load(model));
      monitor.add((await ort.env.webgpu.device) as GPUDevice);
      return async (inputs) => {
        const outputs = await monitor.guard(() => network(inputs));
        if (Object.values(outputs).some(({ values }) => values.some(Number.isNaN)))
          throw new Error('it computed NaN');
        return outputs;
      };
    },
  };
}
