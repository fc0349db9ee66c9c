import { hasAdapter } from './adapter.js';
import { type Binary, type Runtime, startRuntime } from './runtime.js';

/** Undefined, with nothing downloaded, where there is no adapter worth using. */
export async function startWebGpu(
  loadBinary: () => Promise<Binary>,
  acceptsSoftware: boolean,
): Promise<Runtime | undefined> {
  if (!(await hasAdapter(acceptsSoftware))) return undefined;
  const [ort, binary] = await Promise.all([import('onnxruntime-web/webgpu'), loadBinary()]);
  const runtime = startRuntime(ort, binary, 'webgpu');
  return {
    ...runtime,
    async load(model, on) {
      if (on === 'wasm') return runtime.load(model, on);
      const network = await runtime.load(model);
      const device = (await ort.env.webgpu.device) as GPUDevice;
      // A failing device throws nothing: it falls silent, or gives numbers that it never computed.
      const failure = new Promise<never>((_, reject) => {
        void device.lost.then(reject);
        device.addEventListener('uncapturederror', reject);
      });
      failure.catch(() => {});
      return async (inputs) => {
        const outputs = await Promise.race([failure, network(inputs)]);
        if (Object.values(outputs).some(({ values }) => values.some(Number.isNaN))) throw new Error('NaN');
        return outputs;
      };
    },
  };
}
