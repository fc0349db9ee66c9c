import { figureGlb } from './support/figure.ts';
import { expect, test } from './support/fixtures.ts';
import { readRigged } from './support/glb.ts';

test.use({ webgl: false });

const GLB = await figureGlb();

test('with no WebGPU the networks run on WASM, and load once', async ({ app, page, requests }) => {
  expect(await page.evaluate(async () => Boolean(await navigator.gpu?.requestAdapter()))).toBe(false);
  for (const name of ['first.glb', 'second.glb']) {
    await app.choose({ [name]: GLB });
    await app.expectRigged(name);
    await expect(page.getByText(/ s, WASM$/)).toBeVisible();
  }
  const loaded = requests.filter((url) => /\.onnx$|ort-wasm/.test(url));
  expect(loaded.length).toBeGreaterThan(1);
  expect(loaded).toEqual([...new Set(loaded)]);
  expect(requests.filter((url) => /asyncify|webgpu/.test(url))).toEqual([]);
});

test('a model that cannot load leaves the geometric method, until it can', async ({ app, page, context }) => {
  await context.route('**/*.onnx', (route) => route.fulfill({ status: 404 }));
  await app.choose({ 'first.glb': GLB });
  await app.expectRigged('first.glb');
  await expect(page.getByText(/did not load.*404.*geometric method made the skeleton/)).toBeVisible();
  await expect(page.getByText(/ s, geometric$/)).toBeVisible();
  await readRigged((await app.download()).glb);

  await context.unroute('**/*.onnx');
  await app.choose({ 'second.glb': GLB });
  await app.expectRigged('second.glb');
  await expect(page.getByText(/ s, WASM$/)).toBeVisible();
  await expect(page.getByText('did not load')).toBeHidden();
});
