import { SAMPLES } from '../../site/samples/catalogue.ts';
import { figureGlb } from './support/figure.ts';
import { expect, test } from './support/fixtures.ts';
import { readRigged } from './support/glb.ts';

test.use({ webgl: false });

test('networks that cannot load leave the geometric method, and then load once and rig every sample', async ({
  app,
  page,
  context,
  requests,
}) => {
  expect(await page.evaluate(async () => Boolean(await navigator.gpu?.requestAdapter()))).toBe(false);
  await context.route('**/*.onnx', (route) => route.fulfill({ status: 404 }));
  await app.choose({ 'first.glb': await figureGlb() });
  await app.expectRigged('first.glb');
  await expect(page.getByText(/did not load.*404.*geometric method made the skeleton/)).toBeVisible();
  await expect(page.getByText(/ s, geometric$/)).toBeVisible();
  await readRigged((await app.download()).glb);

  await context.unroute('**/*.onnx');
  const failed = requests.length;
  for (const sample of SAMPLES) {
    await app.button(sample).click();
    await app.expectRigged(`${sample}.glb`);
    await expect(page.getByText(/ s, WASM$/)).toBeVisible();
    await expect(page.getByText('did not load')).toBeHidden();
    await expect(page.getByText('no WebGL')).toBeVisible();
    const root = await readRigged((await app.download()).glb);
    expect(root.listSkins()[0]?.listJoints().length).toBeGreaterThan(12);
  }
  const loaded = requests.filter(
    (url, at) => /ort-wasm/.test(url) || (at >= failed && url.endsWith('.onnx')),
  );
  expect(loaded.length).toBeGreaterThan(1);
  expect(loaded).toEqual([...new Set(loaded)]);
  expect(requests.filter((url) => /jspi/.test(url))).toEqual([]);
});

test('the core and the first network load while a file is chosen, and its mesh shows before its rig', async ({
  app,
  page,
  context,
  requests,
}) => {
  const isRuntime = (url: string) => /ort-wasm.*\.wasm$/.test(url);
  await page.waitForLoadState('networkidle');
  expect(requests.filter(isRuntime)).toEqual([]);
  await page.mouse.move(200, 200);
  await expect.poll(() => requests.join()).toMatch(/surface.*\.onnx/);
  await expect.poll(() => requests.filter(isRuntime)).toHaveLength(1);

  let release = () => {};
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  await context.route(/body.*\.onnx$/, (route) => held.then(() => route.continue()));
  await app.button('ranger').click();
  const picture = page.locator('#progress-picture');
  await expect(picture).toBeVisible();
  const painted = await picture.evaluate(
    (canvas: HTMLCanvasElement) =>
      canvas.getContext('2d')?.getImageData(0, 0, canvas.width, canvas.height).data.filter(Boolean).length,
  );
  expect(painted).toBeGreaterThan(2000);
  release();
  await app.expectRigged('ranger.glb');
  expect(requests.filter(isRuntime)).toHaveLength(1);
});

test('the benchmark page times a backend, and says what would be chosen', async ({ page, site, visitor }) => {
  await page.goto(`${site}benchmark.html`);
  await page.getByLabel('WebGPU').uncheck();
  await visitor.choose({ 'figure.glb': await figureGlb() }, 'file');
  await visitor.button('Run').click();
  await expect(page.getByRole('status')).toHaveText(
    'This browser cannot run the networks on WebGPU. Auto takes wasm.',
  );
  await expect(page.getByRole('cell')).toHaveText(['wasm', 'wasm', / s$/, / s$/]);
});
