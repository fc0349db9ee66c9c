import type { App } from './support/app.ts';
import { figureGlb } from './support/figure.ts';
import { expect, test } from './support/fixtures.ts';
import { interruptAt } from './support/interrupt.ts';

test.use({ webgl: false, networks: false });

const GLB = await figureGlb();

async function expectOnOffer(app: App, stem: string): Promise<void> {
  await app.expectRigged(`${stem}.glb`);
  expect((await app.download()).name).toBe(`${stem}-rigged.glb`);
}

test.beforeEach(async ({ app }) => {
  await app.choose({ 'first.glb': GLB });
  await app.expectRigged('first.glb');
});

test('a broken file is named in an error, as text, and the character stays', async ({ app, page }) => {
  await app.choose({ '<img src=x>.glb': GLB.subarray(0, 500) });
  await expect(page.getByRole('alert')).toContainText('<img src=x>.glb');
  await page.getByRole('alert').getByRole('button', { name: 'Dismiss' }).click();
  await expectOnOffer(app, 'first');
});

test('a cancel keeps the character, which can still be rigged again', async ({ app, page }) => {
  await interruptAt(page, 'Finding its volume');
  await app.choose({ 'second.glb': GLB });
  await expect(page.getByRole('status').filter({ hasText: 'Cancelled' })).toBeAttached();
  await expectOnOffer(app, 'first');

  await app.segment('Up', '-x').click();
  await expectOnOffer(app, 'first');
  await expect(app.segment('Up', '-x')).toBeChecked();
});

test('a drop during a run replaces it', async ({ app, page }) => {
  await interruptAt(page, 'Finding its volume', { name: 'third.glb', bytes: new Uint8Array(GLB) });
  await app.choose({ 'second.glb': GLB });
  await expectOnOffer(app, 'third');
});
