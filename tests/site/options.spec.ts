import { getBounds } from '@gltf-transform/core';
import { figure, figureGlb } from './support/figure.ts';
import { expect, test } from './support/fixtures.ts';
import { jointsOf, readRigged } from './support/glb.ts';
import { riggedFigure } from './support/rigged.ts';

test.use({ webgl: false });

test('one click corrects a guess, and the options shape the download', async ({ app, page }) => {
  const document = figure();
  document.getRoot().listNodes()[0]?.setScale([9, 9, 9]).setTranslation([0, 50, 0]);
  await app.choose({ 'far.glb': await figureGlb(document) });
  await app.expectRigged('far.glb');
  await expect(app.segment('Body', 'humanoid')).toBeChecked();
  await expect(app.segment('Front', '-y')).toBeDisabled();

  await app.segment('Body', 'creature').click();
  await app.expectRigged('far.glb');
  await page.getByLabel('Limbs').selectOption('quadruped');
  await app.expectDone('Rig again');
  await app.button('Options').click();
  await expect(page.getByLabel('Bone names')).toBeDisabled();
  await page.getByLabel('Height').fill('2.5');
  await page.keyboard.press('Enter');
  await expect(page.getByLabel('Stand on the origin')).toBeChecked();
  await expect(app.segment('Body', 'creature')).toBeChecked();
  const root = await readRigged((await app.download()).glb);
  expect(jointsOf(root)).toHaveProperty('leg2_1_L');
  const [scene] = root.listScenes();
  const { min, max } = scene ? getBounds(scene) : { min: [], max: [] };
  expect([min[1], max[1]]).toEqual([expect.closeTo(0), expect.closeTo(2.5)]);

  await app.button('Go back to the guesses').click();
  await expect(app.segment('Body', 'humanoid')).toBeChecked();
  await expect(page.getByLabel('Height')).toHaveValue('2.5');
});

test('the token method offers its other skeletons, and fewer joints', async ({ app, page }) => {
  const skeleton = async () => jointsOf(await readRigged((await app.download()).glb));
  await app.choose({ 'figure.glb': await riggedFigure() });
  await app.expectRigged('figure.glb');
  await app.button('Options').click();
  await page.getByLabel('Method').selectOption('tokens');
  await app.expectDone('Rig again');
  const best = await skeleton();

  await app.segment('Other skeletons', '1').click();
  await app.expectDone('Use skeleton 2');
  expect(await skeleton()).not.toEqual(best);

  await page.getByRole('slider', { name: 'Fewer or more joints' }).fill('-1');
  await app.expectDone('Rig again');
  await expect(app.segment('Other skeletons', '0')).toBeChecked();
  expect(Object.keys(await skeleton()).length).toBeLessThan(Object.keys(best).length);
});
