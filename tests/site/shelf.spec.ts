/** The shelf of clips, and Play. */
import { zipSync } from 'fflate';
import { bow, bvhOf, human } from '../web/support/capsule-rigs.ts';
import { person } from '../web/support/person.ts';
import { sceneOf } from '../web/support/scene.ts';
import { expect, test } from './support/fixtures.ts';
import { readRigged } from './support/glb.ts';
import { drawnSurface } from './support/surface.ts';

test('a zip of clips is searched, changed many at a time, and kept for the next character', async ({
  app,
  page,
}) => {
  const model = await sceneOf({ Body: person() });
  await app.choose({ 'one.glb': model });
  await app.expectRigged('one.glb');
  const cards = page.locator('#motions .card');
  const inked = (canvas: HTMLCanvasElement) =>
    canvas.getContext('2d')?.getImageData(0, 0, canvas.width, canvas.height).data.filter(Boolean).length;
  await expect.poll(() => cards.first().locator('canvas').evaluate(inked)).toBeGreaterThan(1000);

  const take = (degrees: number) => Buffer.from(bvhOf(human(), bow(degrees)));
  await app.choose(
    { 'pack.zip': zipSync({ 'mo_bow.bvh': take(40), 'mo_nod.bvh': take(10), 'mo_dip.bvh': take(20) }) },
    'clip-files',
  );
  await app.expectDone('Add pack.zip');
  await page.getByLabel('Search clips').fill('mo_');
  await expect(cards).toHaveCount(3);
  await page.getByRole('button', { name: 'Select', exact: true }).click();
  await app.button('Select all 3').click();
  await page.getByLabel('Include these 3').check();
  await page.getByLabel('Seconds to trim from the end').fill('0.03');
  await page.getByLabel('Text to replace').fill('mo_');
  await app.button('Replace').click();
  await page.getByLabel('Search clips').fill('pack');
  await cards.filter({ hasText: 'bow' }).click();
  await cards.filter({ hasText: 'nod' }).click();
  await page.getByRole('button', { name: 'Remove', exact: true }).click();
  const animations = (await readRigged((await app.download()).glb)).listAnimations();
  expect(animations.map((clip) => clip.getName())).toEqual(['bow', 'nod']);

  await page.reload();
  await app.choose({ 'two.glb': model });
  await app.expectRigged('two.glb');
  await page.getByLabel('Search clips').fill('pack');
  await expect(cards).toHaveText(['bow', 'nod']);
  const still = await drawnSurface(page);
  await cards.first().click();
  await expect(page.getByLabel('Seconds to trim from the end')).toHaveValue('0.03');
  await app.expectMovedFrom(still);
});

test('in Play the keys drive the character, and it comes to rest without them', async ({ app, page }) => {
  await app.choose({ 'one.glb': await sceneOf({ Body: person() }) });
  await app.expectRigged('one.glb');
  const bound = await drawnSurface(page);
  await app.radio('Play').check();
  await app.canvas.focus();
  const idle = await app.expectMovedFrom(bound, 0.1);
  await page.keyboard.down('KeyD');
  await app.expectMovedFrom(idle, 0.3);
  await page.keyboard.up('KeyD');
  const highest = async () =>
    Math.max(...Array.from(await drawnSurface(page)).filter((_, at) => at % 3 === 1));
  const top = await highest();
  await page.keyboard.press('Space');
  await expect.poll(highest, { intervals: [20] }).toBeGreaterThan(top + 0.15);
  await expect.poll(highest).toBeLessThan(top + 0.05);
});
