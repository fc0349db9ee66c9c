import { LAUNCH_OPTIONS } from '../../../playwright.config.ts';

const WEBGPU_FLAGS = [
  '--enable-unsafe-webgpu',
  '--use-webgpu-adapter=swiftshader',
  '--enable-features=Vulkan',
  '--use-angle=swiftshader',
  '--use-vulkan=swiftshader',
];

/** For `test.use`: a browser with a software WebGPU adapter. */
export const WITH_WEBGPU = {
  launchOptions: { ...LAUNCH_OPTIONS, args: [...LAUNCH_OPTIONS.args, ...WEBGPU_FLAGS] },
};
