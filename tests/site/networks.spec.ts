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
  expect(requests.filter((url) => /asyncify|webgpu/.test(url))).toEqual([]);
});
