// Some browsers do not flag these as fallbacks. They are many times slower than WASM.
const SOFTWARE = /swiftshader|llvmpipe|lavapipe|warp|basic render|software/i;

/** Whether there is a WebGPU adapter worth using. */
export async function hasAdapter(acceptsSoftware: boolean): Promise<boolean> {
  const info = (await navigator.gpu?.requestAdapter())?.info;
  if (!info) return false;
  return (
    acceptsSoftware || !(info.isFallbackAdapter || SOFTWARE.test(`${info.architecture} ${info.description}`))
  );
}
