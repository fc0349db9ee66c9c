/** Not a test: `npm run pictures` retakes the samples' thumbnails and the docs' pictures. */
import { SAMPLES } from '../../site/samples/catalogue.ts';
import { sentryFile } from '../web/support/sentry.ts';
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

test('a fused figure, before and after', async ({ app, page, context }) => {
  await app.restyle(`${SQUARE_BARE_VIEW} .viewport { height: 640px; }`);
  await app.choose({ 'sentry.glb': await sentryFile({ staff: true, plinth: true }) });
  await app.expectRigged('sentry.glb');
  const skeleton = page.locator('#skeleton');
  const shoot = async () =>
    `<img src="data:image/png;base64,${(await app.canvas.screenshot()).toString('base64')}">`;
  await skeleton.dispatchEvent('click');
  const shots = [await shoot()];
  await skeleton.dispatchEvent('click');
  for (const [move, time] of [
    ['Walk', '0.5'],
    ['Wave', '0.8'],
  ] as const) {
    await app.radio(move).click();
    await app.button('Pause').click();
    await page.getByRole('slider', { name: 'Time' }).fill(time);
    shots.push(await shoot());
  }
  const sheet = await context.newPage();
  await sheet.setContent(`<body style="margin: 0"><p style="display: flex; margin: 0">${shots.join('')}`);
  await sheet.locator('p').screenshot({ path: 'docs/before-after.jpg', quality: 88 });
});

test('the page', async ({ app, page }) => {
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
