/** Not a test: `npm run pictures` retakes the samples' thumbnails and the README's picture. */
import { SAMPLES } from '../../site/samples/catalogue.ts';
import { test } from './support/fixtures.ts';

const SQUARE_BARE_VIEW = `
  .viewport { width: 480px; height: 480px; }
  .viewport > :not(canvas), .notices { visibility: hidden; }`;

test.use({ viewport: { width: 1440, height: 860 } });

test('thumbnails', async ({ app, page }) => {
  await page.addStyleTag({ content: SQUARE_BARE_VIEW });
  for (const sample of SAMPLES) {
    await app.button(sample).click();
    await app.expectRigged(`${sample}.glb`);
    await app.canvas.screenshot({ path: `site/samples/thumbnails/${sample}.webp`, quality: 85 });
  }
});
