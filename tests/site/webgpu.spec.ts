/** The library in a browser with a software WebGPU adapter: no bundler, and a policy without `unsafe-eval`. */
import { readdirSync, statSync } from 'node:fs';
import type { Page } from '@playwright/test';
import type { RiggerOptions } from 'marrow-rig';
import { FIGURE } from '../web/support/figure.ts';
import { type Comparison, compareProviders } from './support/compare-providers.ts';
import { INDICES, POSITIONS } from './support/figure.ts';
import { expect, test } from './support/fixtures.ts';
import { gapBetween } from './support/surface.ts';
import { WITH_WEBGPU } from './support/webgpu.ts';

const headers = { 'Content-Security-Policy': "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };

/** Runs ahead of the worker's script. It counts the GPU's work, and the query says when to destroy the device. */
const SPY = `
  self.dispatches = self.waits = 0;
  const { mapAsync } = GPUBuffer.prototype;
  let reading = 0;
  GPUBuffer.prototype.mapAsync = function (...args) {
    if (reading++ === 0) self.waits++;
    return mapAsync.apply(this, args).finally(() => reading--);
  };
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

/** The token decoder always runs on WASM. */
const NEVER_ON_WEBGPU = ['rig-decoder.onnx'];

test.use(WITH_WEBGPU);

test.beforeEach(async ({ page, context, site, requests: _watched }) => {
  const scripts: Record<string, string> = {
    'spy.js': SPY,
    // With a query, as `vite dev` loads it: the lazy chunks then import a second copy.
    'spied.js': "import './spy.js'; import './browser-worker.js?worker_file';",
    'compared.js': `import './spy.js'; import './browser-worker.js';
      import * as ort from './browser-ort.jspi.bundle.min.js';
      self.comparisons = (${compareProviders})(ort);`,
  };
  await context.route(`${site}lib/**`, (route) => {
    const name = new URL(route.request().url()).pathname.replace(/.*\//, '');
    if (!name) return route.fulfill({ headers, contentType: 'text/html', body: '' });
    if (scripts[name]) return route.fulfill({ headers, contentType: 'text/javascript', body: scripts[name] });
    return route.fulfill({ headers, path: `dist/lib/${name}` });
  });
  await page.goto(`${site}lib/`);
});

/** Runs only the skin's network, on a geometric skeleton and a few boxes. */
async function reweight(page: Page, { backend, assets }: RiggerOptions) {
  const started = page.waitForEvent('worker');
  const { report, weights } = await page.evaluate(
    async ([options, mesh]) => {
      const { createRigger }: typeof import('marrow-rig') = await import(`${location.href}browser.js`);
      const character = await createRigger(options).open(mesh);
      const rig = await character.reweight((await character.rig({ method: 'geometric' })).joints);
      Object.assign(window, { again: async () => (await character.reweight(rig.joints)).report.warnings[0] });
      return { report: rig.report, weights: Array.from(rig.skinWeights) };
    },
    [
      { backend, assets: { worker: 'spied.js', ...assets } },
      { positions: FIGURE.positions, indices: FIGURE.indices },
    ] as const,
  );
  return { report, weights, dispatches: await (await started).evaluate<number>('self.dispatches') };
}

test('WebGPU really runs and agrees with WASM, which takes over when it cannot start or loses its device', async ({
  page,
  requests,
}) => {
  // Left to itself it refuses the software adapter, and so spares the download.
  const refused = await reweight(page, { assets: { runtime: 'spy.js' } });
  expect(refused).toMatchObject({ report: { backend: 'geometric' }, dispatches: 0 });
  expect(requests.filter((url) => /jspi/.test(url))).toEqual([]);

  const broken = await reweight(page, { backend: 'webgpu', assets: { gpuRuntime: 'marrow.wasm' } });
  expect(broken).toMatchObject({ report: { backend: 'wasm' }, dispatches: 0 });
  expect(gapBetween(broken.weights, refused.weights)).toBeGreaterThan(0.01);

  const gpu = await reweight(page, {
    backend: 'webgpu',
    assets: { worker: 'spied.js?idle', runtime: 'spy.js' },
  });
  expect(gpu.report).toMatchObject({ backend: 'webgpu', warnings: broken.report.warnings.slice(1) });
  expect(gpu.dispatches).toBeGreaterThan(0);
  expect(gapBetween(gpu.weights, broken.weights)).toBeLessThan(1e-3);
  expect(await page.evaluate('again()')).toMatch(/^WebGPU failed \(its device was lost/);

  const lost = await reweight(page, { backend: 'webgpu', assets: { worker: 'spied.js?lose' } });
  expect(lost.dispatches).toBeGreaterThan(0);
  expect(lost.report.backend).toBe('wasm');
  expect(lost.report.warnings[0]).toMatch(/^WebGPU failed .* went on with WASM/);
  expect(lost.weights).toEqual(broken.weights);

  // It is spared the WASM runtime: it is enough that it does not hang, and says why.
  const { report } = await reweight(page, {
    backend: 'webgpu',
    assets: { worker: 'spied.js?stillborn', runtime: 'spy.js' },
  });
  expect(report.warnings[0]).toMatch(/^WebGPU failed/);
});

test("each network gives on WebGPU what it does on WASM, for a real rig's request", async ({ page }) => {
  const started = page.waitForEvent('worker');
  const backends = await page.evaluate(
    async (mesh) => {
      const { createRigger }: typeof import('marrow-rig') = await import(`${location.href}browser.js`);
      const character = await createRigger({ backend: 'webgpu', assets: { worker: 'compared.js' } }).open(
        mesh,
      );
      const rigs = [
        await character.rig(),
        await character.rig({ body: 'creature', plan: 'quadruped' }),
        await character.rig({ method: 'tokens' }),
      ];
      return rigs.map(({ report }) => report.backend);
    },
    { positions: POSITIONS, indices: INDICES },
  );
  const comparisons = await (await started).evaluate<Comparison[]>('self.comparisons');
  const files = readdirSync('dist/lib').filter((file) => file.endsWith('.onnx'));
  const fileOf = ({ bytes }: Comparison) => files.find((file) => statSync(`dist/lib/${file}`).size === bytes);
  expect(backends).toEqual(['webgpu', 'webgpu', 'webgpu']);
  expect(comparisons.map(fileOf).toSorted()).toEqual(
    files.filter((file) => !NEVER_ON_WEBGPU.includes(file)).toSorted(),
  );
  for (const comparison of comparisons) {
    expect(comparison.dispatches, fileOf(comparison)).toBeGreaterThan(0);
    // Those that look bones up by index have a node that ONNX Runtime leaves on the CPU.
    const waits = /^(surface|body|hand|animal)/.test(String(fileOf(comparison))) ? 1 : 2;
    expect(comparison.waits, fileOf(comparison)).toBeLessThanOrEqual(waits);
    for (const [output, gap] of Object.entries(comparison.gaps))
      expect(gap, `${fileOf(comparison)}: ${output}`).toBeLessThan(5e-4);
  }
});

test('the probe finds a software adapter behind WASM, and a rigger changes backend between calls', async ({
  page,
}) => {
  const found = await page.evaluate(
    async (mesh) => {
      const library: typeof import('marrow-rig') = await import(`${location.href}browser.js`);
      const rigger = library.createRigger();
      const character = await rigger.open(mesh);
      const { joints } = await character.rig({ method: 'geometric' });
      const backends = [];
      for (const backend of ['auto', 'webgpu', 'wasm'] as const) {
        await rigger.setBackend(backend);
        backends.push((await character.reweight(joints)).report.backend);
      }
      return { backends, forecast: await library.probeBackends(true) };
    },
    { positions: FIGURE.positions, indices: FIGURE.indices },
  );
  expect(found.backends).toEqual(['wasm', 'webgpu', 'wasm']);
  expect(found.forecast?.webgpu).toBeGreaterThan(Number(found.forecast?.wasm));
});
