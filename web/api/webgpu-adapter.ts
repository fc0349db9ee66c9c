// Some browsers do not flag these as fallbacks. They are many times slower than WASM.
const SOFTWARE = /swiftshader|llvmpipe|lavapipe|warp|basic render|software/i;

// GPUBufferUsage and GPUMapMode, which TypeScript's DOM library lacks.
export const [MAP_READ, COPY_SRC, COPY_DST, UNIFORM, STORAGE] = [0x1, 0x4, 0x8, 0x40, 0x80];

/** A WebGPU adapter, if there is one worth trying. */
export async function findAdapter(acceptsSoftware: boolean): Promise<GPUAdapter | undefined> {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) return undefined;
  const { isFallbackAdapter, architecture, description } = adapter.info;
  return acceptsSoftware || !(isFallbackAdapter || SOFTWARE.test(`${architecture} ${description}`))
    ? adapter
    : undefined;
}

/** The fewest milliseconds that `work` takes in three runs, of which the first warms it up. */
export async function quickest(work: () => unknown): Promise<number> {
  let least = Infinity;
  for (let run = 0; run < 3; run++) {
    const started = performance.now();
    await work();
    least = Math.min(least, performance.now() - started);
  }
  return least;
}
