import { readFile } from 'node:fs/promises';
import { figure, figureGlb } from './support/figure.ts';
import { expect, test } from './support/fixtures.ts';
import { readRigged } from './support/glb.ts';

test.use({ webgl: false, networks: false });

test('Export says how large a lighter file will be, and that is the file', async ({ app, page }) => {
  const jpeg = await page.evaluate(async () => {
    const canvas = new OffscreenCanvas(1024, 512);
    canvas.getContext('2d')?.fillRect(0, 0, 1024, 512);
    return (await canvas.convertToBlob({ type: 'image/jpeg' })).bytes();
  });
  const document = figure();
  const texture = document.createTexture().setImage(jpeg).setMimeType('image/jpeg');
  document.getRoot().listMaterials()[0]?.setBaseColorTexture(texture);
  await app.choose({ 'figure.glb': await figureGlb(document) });
  await app.expectRigged('figure.glb');
  await app.button('Export').click();
  await app.radio('Web').check();
  await page.getByLabel('Triangles', { exact: true }).fill('500');
  await page.getByLabel('Texture size').selectOption('256');
  const size = page.locator('#export-size');
  await expect(size).toHaveText(/^500 triangles, [\d.]+ kB$/);
  const promised = Number(/([\d.]+) kB/.exec(await size.innerText())?.[1]);

  const [download] = await Promise.all([page.waitForEvent('download'), app.button('Export GLB').click()]);
  const glb = new Uint8Array(await readFile(await download.path()));
  expect(glb.length / 1000).toBeCloseTo(promised, 0);
  const root = await readRigged(glb);
  expect(Number(root.listMeshes()[0]?.listPrimitives()[0]?.getIndices()?.getCount()) / 3).toBeCloseTo(
    500,
    -1,
  );
  expect(root.listTextures()[0]?.getSize()).toEqual([256, 128]);
  expect((await readRigged((await app.download()).glb)).listTextures()[0]?.getSize()).toEqual([1024, 512]);
});
