/** The library in a browser with a software WebGPU adapter: no bundler, and a policy without `unsafe-eval`. */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import type { RiggerOptions } from 'marrow-rig';
import { FIGURE } from '../web/support/figure.ts';
import { INDICES, POSITIONS } from './support/figure.ts';
import { expect, test } from './support/fixtures.ts';
import { gapBetween } from './support/surface.ts';
import { WITH_WEBGPU } from './support/webgpu.ts';

const headers = { 'Content-Security-Policy': "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };

/** Runs ahead of the worker's script. It counts the GPU's work, and the query says when to destroy the device. */
const SPY = `
  self.dispatches = 0;
  const { dispatchWorkgroups } = GPUComputePassEncoder.prototype;
  const { requestDevice } = GPUAdapter.prototype;
  let device;
  GPUAdapter.prototype.requestDevice = async function (...args) {
    device = await requestDevice.apply(this, args);
    if (location.search === '?stillborn') device.destroy();
    return device;
  };
  addEventListener('message', () => location.search === '?idle' && device?.destroy());
  GPUComputePassEncoder.prototype.dispatchWorkgroups = function (...args) {
    self.dispatches++;
    if (location.search === '?lose') device.destroy();
    return dispatchWorkgroups.apply(this, args);
  };`;

test.use(WITH_WEBGPU);

test.beforeEach(async ({ page, context, site, requests: _watched }) => {
  const scripts: Record<string, string> = {
    'spy.js': SPY,
    // With a query, as `vite dev` loads it: the lazy chunks then import a second copy.
    'spied.js': "import './spy.js'; import './browser-worker.js?worker_file';",
  };
  await context.route(`${site}lib/**`, (route) => {
    const name = new URL(route.request().url()).pathname.replace(/.*\//, '');
    if (!name) return route.fulfill({ headers, contentType: 'text/html', body: '' });
    if (scripts[name]) return route.fulfill({ headers, contentType: 'text/javascript', body: scripts[name] });
    return route.fulfill({ headers, path: `dist/lib/${name}` });
  });
  await page.goto(`${site}lib/`);
});

/**
 * The networks and the runtime with which the skeleton's test last passed. A software adapter takes minutes
 * over it, so it runs only when they change. The weights' test covers the code around them.
 */
const COMPARED = 'bbc6a4c5123d';

function networksStamp(): string {
  const hash = createHash('sha256');
  for (const file of ['orient.onnx', 'body.onnx', 'hand.onnx', 'ort-wasm-simd-threaded.asyncify.wasm'])
    hash.update(readFileSync(`dist/lib/${file}`));
  return hash.digest('hex').slice(0, 12);
}

/** `weights` runs only the skin's network, on a geometric skeleton and a few boxes. */
async function rig(page: Page, part: 'skeleton' | 'weights', { backend, assets }: RiggerOptions) {
  const started = page.waitForEvent('worker');
  const { positions, indices } = part === 'skeleton' ? { positions: POSITIONS, indices: INDICES } : FIGURE;
  const { joints, report, weights } = await page.evaluate(
    async ([part, options, mesh]) => {
      const { createRigger }: typeof import('marrow-rig') = await import(`${location.href}browser.js`);
      const character = await createRigger(options).open(mesh);
      const rig = await (part === 'skeleton'
        ? character.rig()
        : character.reweight((await character.rig({ method: 'geometric' })).joints));
      Object.assign(window, { again: async () => (await character.reweight(rig.joints)).report.warnings[0] });
      return { ...rig, weights: Array.from(rig.skinWeights) };
    },
    [part, { backend, assets: { worker: 'spied.js', ...assets } }, { positions, indices }] as const,
  );
  return { joints, report, weights, dispatches: await (await started).evaluate<number>('self.dispatches') };
}

test('WebGPU really runs and agrees with WASM, which takes over when it cannot start or loses its device', async ({
  page,
  requests,
}) => {
  // Left to itself it refuses the software adapter, and so spares the download.
  const refused = await rig(page, 'weights', { assets: { runtime: 'spy.js' } });
  expect(refused).toMatchObject({ report: { backend: 'geometric' }, dispatches: 0 });
  expect(requests.filter((url) => /asyncify|webgpu/.test(url))).toEqual([]);

  const broken = await rig(page, 'weights', { backend: 'webgpu', assets: { gpuRuntime: 'marrow.wasm' } });
  expect(broken).toMatchObject({ report: { backend: 'wasm' }, dispatches: 0 });
  expect(gapBetween(broken.weights, refused.weights)).toBeGreaterThan(0.01);

  const gpu = await rig(page, 'weights', {
    backend: 'webgpu',
    assets: { worker: 'spied.js?idle', runtime: 'spy.js' },
  });
  expect(gpu.report).toMatchObject({ backend: 'webgpu', warnings: broken.report.warnings.slice(1) });
  expect(gpu.dispatches).toBeGreaterThan(0);
  expect(gapBetween(gpu.weights, broken.weights)).toBeLessThan(1e-3);
  expect(await page.evaluate('again()')).toMatch(/^WebGPU failed \(its device was lost/);

  const lost = await rig(page, 'weights', { backend: 'webgpu', assets: { worker: 'spied.js?lose' } });
  expect(lost.dispatches).toBeGreaterThan(0);
  expect(lost.report.backend).toBe('wasm');
  expect(lost.report.warnings[0]).toMatch(/^WebGPU failed .* went on with WASM/);
  expect(lost.weights).toEqual(broken.weights);

  // It is spared the WASM runtime: it is enough that it does not hang, and says why.
  const { report } = await rig(page, 'weights', {
    backend: 'webgpu',
    assets: { worker: 'spied.js?stillborn', runtime: 'spy.js' },
  });
  expect(report.warnings[0]).toMatch(/^WebGPU failed/);
});

test('the skeleton from WebGPU agrees with that from WASM', async ({ page }) => {
  test.skip(networksStamp() === COMPARED && !process.env.MARROW_ALL_WEBGPU, 'Its networks have not changed.');
  test.slow();
  const wasm = await rig(page, 'skeleton', {});
  const gpu = await rig(page, 'skeleton', { backend: 'webgpu' });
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
  console.log(`Set COMPARED to '${networksStamp()}'.`);
});
