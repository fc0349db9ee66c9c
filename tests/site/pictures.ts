/** Not a test: `npm run pictures` retakes the samples' thumbnails and the README's picture. */
import { SAMPLES } from '../../site/samples/catalogue.ts';
import { test } from './support/fixtures.ts';

const SQUARE_BARE_VIEW = `
  .viewport { width: 480px; height: 480px; }
  .viewport > :not(canvas), .notices { visibility: hidden; }`;

test.use({ viewport: { width: 1440, height: 860 }, deviceScaleFactor: 1 });

test('thumbnails', async ({ app }) => {
  await app.restyle(SQUARE_BARE_VIEW);
  for (const sample of SAMPLES) {
    await app.button(sample).click();
    await app.expectRigged(`${sample}.glb`);
    await app.canvas.screenshot({ path: `site/samples/thumbnails/${sample}.webp`, quality: 85 });
  }
});

test('the README’s picture', async ({ app, page }) => {
  // The first run shares the machine with software WebGL starting up, which would inflate the time shown.
  for (const sample of ['robot', 'dragon']) {
    await app.button(sample).click();
    await app.expectRigged(`${sample}.glb`);
  }
  await app.radio('Walk').click();
  await app.button('Pause').click();
  await page.getByRole('slider', { name: 'Time' }).fill('0.3');
  await app.button('Pose this frame').click();
  for (let key = 0; key < 2; key++) await app.button('Add key').click();
  await app.joints.nth(6).check();
  await page.screenshot({ path: 'docs/page.jpg', quality: 90 });
});
