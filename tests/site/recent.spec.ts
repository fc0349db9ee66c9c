import { App } from './support/app.ts';
import { figureGlb } from './support/figure.ts';
import { expect, test } from './support/fixtures.ts';
import { readRigged } from './support/glb.ts';
import { riggedFigure } from './support/rigged.ts';

test.use({ networks: false, webgl: false });

const clipsOf = async (app: App) =>
  (await readRigged((await app.download()).glb)).listAnimations().map((clip) => clip.getName());

async function tick(app: App, clip: string): Promise<void> {
  await app.button('Export').click();
  await app.page.getByRole('checkbox', { name: clip, exact: true }).check();
  await app.page.keyboard.press('Escape');
  await expect(app.page.getByText('kept in this browser')).toBeVisible();
}

test('every model is kept until it is removed, and two tabs keep their own work', async ({
  app,
  page,
  context,
  site,
}) => {
  const entries = page.locator('#recent .open');
  await app.choose({ 'first.glb': await riggedFigure() });
  await app.expectRigged('first.glb');
  await tick(app, 'Wave');
  for (let drop = 0; drop < 2; drop++) {
    await app.choose({ 'second.glb': await figureGlb() });
    await app.expectRigged('second.glb');
  }
  await expect(entries).toHaveText([/second/, /first/]);
  const inked = (canvas: HTMLCanvasElement) =>
    canvas.getContext('2d')?.getImageData(0, 0, 96, 96).data.some(Boolean);
  await expect.poll(() => entries.first().locator('canvas').evaluate(inked)).toBe(true);

  const other = new App(await context.newPage());
  await other.page.goto(site);
  await page.reload();
  for (const tab of [app, other]) {
    await tab.recent('first.glb').click();
    await tab.expectRigged('first.glb');
  }
  await tick(app, 'Kick');
  await tick(other, 'Dance');
  await other.page.close();
  await page.reload();
  await expect(entries).toHaveText([/first/, /first/, /second/]);
  await entries.nth(1).click();
  await app.expectRigged('first.glb');
  expect(await clipsOf(app)).toEqual(['kick', 'wave']);

  await app.button('Remove second.glb').click();
  await page.locator('#messages').getByRole('button', { name: 'Remove' }).click();
  await expect(entries).toHaveText([/first/, /first/]);
});

test('a full store says so, and the work that it refused can be restored', async ({ app, page }) => {
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException('', 'QuotaExceededError');
    };
  });
  await app.choose({ 'first.glb': await riggedFigure() });
  await expect(page.locator('#messages')).toContainText('store is full');
  await app.button('Export').click();
  await page.getByRole('checkbox', { name: 'Wave', exact: true }).check();
  await page.keyboard.press('Escape');
  await app.choose({ 'second.glb': await figureGlb() });
  await app.button('Restore').click();
  await app.expectRigged('first.glb');
  expect(await clipsOf(app)).toEqual(['wave']);
});
