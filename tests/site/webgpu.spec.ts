/** The library in a browser with a software WebGPU adapter: no bundler, and a policy without `unsafe-eval`. */
import type { Page } from '@playwright/test';
import type { RiggerOptions } from 'marrow-rig';
import { LAUNCH_OPTIONS } from '../../playwright.config.ts';
import { INDICES, POSITIONS } from './support/figure.ts';
import { expect, test } from './support/fixtures.ts';

const WEBGPU_FLAGS = [
  '--enable-unsafe-webgpu',
  '--use-webgpu-adapter=swiftshader',
  '--enable-features=Vulkan',
  '--use-angle=swiftshader',
  '--use-vulkan=swiftshader',
];
const headers = { 'Content-Security-Policy': "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };

/** Runs ahead of the worker's script. It counts the GPU's work, and `?lose` takes the device away during it. */
const SPY = `
  self.dispatches = 0;
  const { dispatchWorkgroups } = GPUComputePassEncoder.prototype;
  const { requestDevice } = GPUAdapter.prototype;
  let device;
  GPUAdapter.prototype.requestDevice = async function (...args) {
    return (device = await requestDevice.apply(this, args));
  };
  GPUComputePassEncoder.prototype.dispatchWorkgroups = function (...args) {
    self.dispatches++;
    if (location.search === '?lose') device.destroy();
    return dispatchWorkgroups.apply(this, args);
  };`;

test.use({ launchOptions: { ...LAUNCH_OPTIONS, args: [...LAUNCH_OPTIONS.args, ...WEBGPU_FLAGS] } });

test.beforeEach(async ({ page, context, site, requests: _watched }) => {
  const scripts: Record<string, string> = {
    'spy.js': SPY,
    'spied.js': "import './spy.js'; import './browser-worker.js';",
  };
  await context.route(`${site}lib/**`, (route) => {
    const name = new URL(route.request().url()).pathname.replace(/.*\//, '');
    if (!name) return route.fulfill({ headers, contentType: 'text/html', body: '' });
    if (scripts[name]) return route.fulfill({ headers, contentType: 'text/javascript', body: scripts[name] });
    return route.fulfill({ headers, path: `dist/lib/${name}` });
  });
  await page.goto(`${site}lib/`);
});

async function rig(page: Page, { backend, assets }: RiggerOptions) {
  const started = page.waitForEvent('worker');
  const { joints, report } = await page.evaluate(
    async ([options, positions, indices]) => {
      const { createRigger }: typeof import('marrow-rig') = await import(`${location.href}browser.js`);
      return (await createRigger(options).rig({ positions, indices })).rig;
    },
    [{ backend, assets: { worker: 'spied.js', ...assets } }, POSITIONS, INDICES] as const,
  );
  return { joints, report, dispatches: await (await started).evaluate<number>('self.dispatches') };
}

test('WebGPU really runs, and its joints agree with those of WASM', async ({ page, requests }) => {
  test.slow(true, 'A software adapter takes minutes over the networks.');
  const wasm = await rig(page, {});
  // Left to itself it refuses the software adapter, and so spares the download.
  expect(wasm).toMatchObject({ report: { backend: 'wasm' }, dispatches: 0 });
  expect(requests.filter((url) => /asyncify|webgpu/.test(url))).toEqual([]);

  const gpu = await rig(page, { backend: 'webgpu' });
  expect(gpu.report).toMatchObject({ backend: 'webgpu', warnings: wasm.report.warnings });
  expect(gpu.dispatches).toBeGreaterThan(0);
  // A hand is sampled around the wrist that was found, so the least difference there picks other points.
  const digitsOf = (name: string) => (name.includes('Hand') ? 1 : 3);
  expect(gpu.joints.map(({ name, position }) => ({ name, position }))).toEqual(
    wasm.joints.map(({ name, position }) => ({
      name,
      position: position.map((at) => expect.closeTo(at, digitsOf(name))),
    })),
  );
});

test('WASM takes over when WebGPU cannot start, or loses its device', async ({ page }) => {
  const broken = await rig(page, { backend: 'webgpu', assets: { gpuRuntime: 'marrow.wasm' } });
  expect(broken).toMatchObject({ report: { backend: 'wasm' }, dispatches: 0 });

  const lost = await rig(page, { backend: 'webgpu', assets: { worker: 'spied.js?lose' } });
  expect(lost.dispatches).toBeGreaterThan(0);
  expect(lost.report.backend).toBe('wasm');
  expect(lost.joints).toEqual(broken.joints);
});
