/** What the browser may take away from the page: its worker, its memory, and its 3D view. */
import type { Page } from '@playwright/test';
import { expect, test } from './support/fixtures.ts';
import { riggedFigure } from './support/rigged.ts';

test.use({ networks: false });

test.beforeEach(async ({ app }) => {
  await app.choose({ 'figure.glb': await riggedFigure() });
  await app.expectRigged('figure.glb');
});

const inWorker = (page: Page, code: string) => page.workers().at(-1)?.evaluate(`void (${code})`);

test.describe(() => {
  test.use({ webgl: false });

  test('a worker that dies or runs out of memory is an error, and the work stays', async ({ app, page }) => {
    await app.segment('Up', '-x').click();
    await expect(app.button('Undo')).toBeEnabled();
    const before = (await app.download()).glb;
    const faults = {
      // No event tells of this one.
      'close()': 'worker stopped (the browser ended it)',
      "{ throw new Error('broken'); }": 'worker stopped (Uncaught Error: broken)',
      'new ArrayBuffer(2 ** 34)': 'not enough memory',
    };
    for (const [fault, message] of Object.entries(faults)) {
      await inWorker(page, `self.onmessage = () => ${fault}`);
      await app.button('Download').click();
      await expect(page.getByRole('alert')).toContainText(message);
      expect((await app.download()).glb).toEqual(before);
    }

    const closed = page.workers().at(-1)?.waitForEvent('close');
    await inWorker(page, 'setTimeout(close)');
    await closed;
    await expect.poll(() => page.evaluate(() => navigator.locks.query())).toEqual({ held: [], pending: [] });
    await app.button('Undo').click();
    await expect(app.button('Undo')).toBeDisabled();
    await app.expectSettled();
  });
});

test('a lost WebGL context is explained, the work can be saved, and the view returns', async ({
  app,
  page,
}) => {
  const before = (await app.download()).glb;
  const drawn = await app.canvas.screenshot();
  const context = await app.canvas.evaluateHandle((canvas: HTMLCanvasElement) =>
    canvas.getContext('webgl2')?.getExtension('WEBGL_lose_context'),
  );
  const notice = page.getByText('has taken the 3D view away');
  await context.evaluate((extension) => extension?.loseContext());
  await expect(notice).toBeVisible();
  expect((await app.download()).glb).toEqual(before);
  await context.evaluate((extension) => extension?.restoreContext());
  await expect(notice).toBeHidden();
  await expect.poll(async () => (await app.canvas.screenshot()).equals(drawn)).toBe(true);
});
