import { writeFile } from 'node:fs/promises';
import { raisedArmBvh } from './support/bvh.ts';
import { POSITIONS } from './support/figure.ts';
import { expect, test } from './support/fixtures.ts';
import { jointsOf, readRigged, weightsOf } from './support/glb.ts';
import { riggedFigure, SHAPE } from './support/rigged.ts';
import { drawnSurface, gapBetween, playedSurface } from './support/surface.ts';

test.beforeEach(async ({ app }) => {
  await app.choose({ 'figure.glb': await riggedFigure() });
  await app.expectRigged('figure.glb');
});

test('joints and weights are corrected, a reload offers the work, and undo covers it all', async ({
  app,
  page,
}) => {
  const downloaded = async () => readRigged((await app.download()).glb);
  const original = await downloaded();
  const name = '<b>horn</b>';

  await app.radio('Joints').click();
  await app.radio('Head').check();
  await app.button('Add child').click();
  await app.expectDone('Add a joint');
  await page.getByRole('textbox', { name: 'Name' }).fill(name);
  await page.keyboard.press('Enter');
  await expect(app.radio(name)).toBeChecked();
  await page.getByRole('combobox', { name: 'Parent' }).selectOption('Neck');
  await app.expectDone(`Reparent ${name}`);
  await app.radio('LeftToeBase').check();
  await app.button('Delete chain').click();
  await app.expectDone('Delete');
  await app.radio('LeftLeg').check();
  const knee = await app.centreOf(app.button('Move LeftLeg'));

  const edited = await downloaded();
  const horn = edited.listNodes().find((node) => node.getName() === name);
  expect(horn?.getParentNode()?.getName()).toBe('mixamorig:Neck');
  expect(Object.keys(jointsOf(edited)).filter((joint) => joint.includes('Toe'))).toEqual([]);

  await app.segment('Tool', 'weights').click();
  await app.radio('LeftHand').check();
  await app.drag({ x: knee.x, y: knee.y + 15 }, { x: 0, y: 20 });
  await app.expectDone('Paint mixamorig:LeftHand');
  const [unpainted, painted] = [weightsOf(edited), weightsOf(await downloaded())];
  const changed = painted.flatMap((weight, at) =>
    Math.abs(weight - (unpainted[at] ?? 0)) > 0.01 ? [at >> 2] : [],
  );
  expect(changed.length).toBeGreaterThan(10);
  expect(Math.max(...changed.map((vertex) => POSITIONS[3 * vertex + 1] ?? 0))).toBeLessThan(0.65);

  await app.segment('Brush', 'smooth').click();
  await page.mouse.click(knee.x, knee.y + 25);
  await app.expectDone('Smooth weights');
  expect(gapBetween(weightsOf(await downloaded()), painted)).toBeGreaterThan(0.01);
  await app.segment('Brush', 'pin').click();
  await page.mouse.click(knee.x, knee.y + 25);
  await app.expectDone('Pin a part');
  const pinned = await downloaded();
  expect(gapBetween(weightsOf(pinned), painted)).toBeGreaterThan(0.1);

  const undo = app.button('Undo');
  for (let step = 0; step < 7; step++) await page.keyboard.press('Control+Z');
  await expect(undo).toBeDisabled();
  const undone = await downloaded();
  expect([jointsOf(undone), weightsOf(undone)]).toEqual([jointsOf(original), weightsOf(original)]);
  for (let step = 0; step < 7; step++) await page.keyboard.press('Control+Y');
  await app.expectDone('Pin a part');

  await expect(page.getByText('kept in this browser')).toBeVisible();
  await page.reload();
  await app.recent('figure.glb').click();
  await app.expectRigged('figure.glb');
  const restored = await downloaded();
  expect([jointsOf(restored), weightsOf(restored)]).toEqual([jointsOf(pinned), weightsOf(pinned)]);
});

test('a clip is retargeted, shapes and correctives show, and the download holds them', async ({
  app,
  page,
}, info) => {
  const bvh = raisedArmBvh();
  await app.choose({ 'cut.bvh': bvh.slice(0, 400) }, 'clip-files');
  await expect(page.getByRole('alert')).toContainText('cut.bvh');
  await app.button('Dismiss').click();
  await expect(app.button('Undo')).toBeDisabled();
  await app.expectDrawn(POSITIONS);

  await writeFile(info.outputPath('hail.bvh'), bvh);
  await app.drop(info.outputPath('hail.bvh'), { x: 900, y: 300 });
  await expect(app.radio('hail')).toBeChecked();
  await expect(page.getByRole('status').filter({ hasText: 'Antenna' })).toBeVisible();
  await page.getByRole('slider', { name: 'Time' }).fill('0.9');
  const raised = await app.expectMovedFrom(POSITIONS, 0.6);

  await app.radio('Shapes').click();
  await page.getByLabel('Corrective shapes').check();
  await app.expectDone('Add correctives');
  const corrected = await app.expectMovedFrom(raised, 0.002);
  await app.expectDrawn(await playedSurface((await app.download()).glb, 'hail', 0.9));

  await expect(page.locator('#shapes').getByRole('slider')).toHaveCount(1);
  await page.getByRole('slider', { name: SHAPE }).fill('1');
  await app.expectMovedFrom(corrected, 0.15);
  // On a key, where a clip's correctives are exactly those of its pose.
  await page.getByRole('slider', { name: 'Time' }).fill('0.5');
  await app.button('Export').click();
  await app.segment('Saved pose', 'shown').click();
  await page.getByRole('checkbox', { name: 'hail' }).uncheck();
  const { name, glb } = await app.download();
  expect(name).toBe('figure-posed.glb');
  expect((await readRigged(glb)).listAnimations().map((clip) => clip.getName())).toEqual([]);
  expect(gapBetween(await playedSurface(glb), await drawnSurface(page))).toBeLessThan(1e-4);
});
