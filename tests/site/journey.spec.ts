import { writeFile } from 'node:fs/promises';
import { figureGlb, isRed, POSITIONS } from './support/figure.ts';
import { expect, test } from './support/fixtures.ts';
import { readRigged } from './support/glb.ts';
import { riggedFigure } from './support/rigged.ts';
import { type Colour, middleOf, movedShare, pixelsOf } from './support/screen.ts';
import { gapBetween, playedSurface } from './support/surface.ts';

test.use({ networks: false, deviceScaleFactor: 1 });

const isSelectedBone: Colour = (red, green, blue) => red < 60 && green > 110 && blue > 130;
const isGreenRing: Colour = (red, green, blue) => green > 180 && red < 150 && blue < 130;

test('drop a file, pose it and download it, with no request but for its own files', async ({
  app,
  page,
  requests,
}, info) => {
  await expect(app.button('ranger')).toBeVisible();
  expect(requests.filter((url) => /editor-app|worker|\.wasm$/.test(url))).toEqual([]);

  await writeFile(info.outputPath('hero.v2.glb'), await figureGlb());
  await app.drop(info.outputPath('hero.v2.glb'));
  await app.expectRigged('hero.v2.glb');
  await app.expectDrawn(POSITIONS);

  await app.radio('Pose').click();
  await page.getByLabel('Plant feet').uncheck();
  await page.getByLabel('Joint limits').uncheck();
  await app.button('Skeleton').click();
  await page.getByRole('radio', { name: 'Material' }).click();
  const atRest = await pixelsOf(app.canvas, isRed);
  expect(atRest.length).toBeGreaterThan(5000);

  // A joint that starts a limb or the spine: part of the body must move, and part must stay.
  await app.joints.nth(1).check();
  await page.getByRole('spinbutton', { name: 'Rotate Z' }).fill('70');
  await expect(page.getByRole('slider', { name: 'Rotate Z' })).toHaveValue('70');
  const moved = movedShare(atRest, await pixelsOf(app.canvas, isRed));
  expect(moved).toBeGreaterThan(0.05);
  expect(moved).toBeLessThan(0.8);

  const { name, glb } = await app.download();
  expect(name).toBe('hero.v2-rigged.glb');
  expect(gapBetween(await playedSurface(glb), POSITIONS)).toBeLessThan(1e-4);
  const root = await readRigged(glb);
  expect(root.listMeshes()[0]?.listPrimitives()[0]?.getAttribute('POSITION')?.getArray()).toEqual(POSITIONS);
  const joints = root
    .listSkins()[0]
    ?.listJoints()
    .map((joint) => joint.getName().replace('mixamorig:', ''));
  expect(joints?.length).toBeGreaterThan(8);
  expect(joints).toEqual(expect.arrayContaining(await page.locator('.joint').allTextContents()));

  await app.button('Reset pose').click();
  expect(movedShare(atRest, await pixelsOf(app.canvas, isRed))).toBe(0);

  // Only the worker fetches this, so the fixture's check of every request covers workers too.
  expect(requests).toContainEqual(expect.stringMatching(/marrow[^/]*\.wasm$/));
});

test('select and turn a joint by keyboard, then by pointer', async ({ app, page }) => {
  await app.choose({ 'figure.glb': await riggedFigure() });
  await app.expectRigged('figure.glb');

  await app.radio('Pose').click();
  await app.joints.first().focus();
  for (let step = 0; step < 2; step++) await page.keyboard.press('ArrowDown');
  const joint = app.joints.nth(2);
  await expect(joint).toBeChecked();
  await page.keyboard.press('Tab');
  await page.keyboard.press('ArrowRight');
  await expect(page.getByRole('spinbutton', { name: 'Rotate X' })).toHaveValue('1');
  await page.keyboard.press('Tab');
  await page.keyboard.type('-15');
  await expect(page.getByRole('slider', { name: 'Rotate X' })).toHaveValue('-15');
  await app.button('Reset joint').click();
  await expect(app.button('Reset pose')).toBeDisabled();

  const bone = middleOf(await pixelsOf(app.canvas, isSelectedBone));
  await page.keyboard.press('Escape');
  await expect(joint).not.toBeChecked();
  await app.canvas.click({ position: bone });
  await expect(joint).toBeChecked();

  await app.canvas.hover({ position: middleOf(await pixelsOf(app.canvas, isGreenRing)) });
  await page.mouse.down();
  await app.canvas.hover({ position: { x: bone.x + 120, y: bone.y + 40 } });
  await page.mouse.up();
  await expect(joint).toBeChecked();
  await expect(app.button('Reset joint')).toBeEnabled();
});
