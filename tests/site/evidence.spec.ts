import { readFile } from 'node:fs/promises';
import { figureObj, PNG } from '../web/support/figure.ts';
import { expectAccessible } from './support/axe.ts';
import { figure, figureGlb, figureWithMorphs, POSITIONS } from './support/figure.ts';
import { expect, test } from './support/fixtures.ts';
import { readRigged } from './support/glb.ts';
import { interruptAt } from './support/interrupt.ts';
import { riggedFigure } from './support/rigged.ts';
import { gapBetween, playedSurface } from './support/surface.ts';
import { filmWave, WAVE, waving } from './support/waving.ts';

test.use({ networks: false, permissions: ['clipboard-read', 'clipboard-write'] });

const RAISED = waving(WAVE.radians);
/** How far the hand travels. A clip is judged by the share of this that it misses. */
const TRAVEL = gapBetween(RAISED, POSITIONS);

async function missAtEnd(glb: Uint8Array, sourceClips: string[] = []): Promise<number> {
  const others = (await readRigged(glb)).listAnimations();
  const clip = others.pop();
  expect(others.map((other) => other.getName())).toEqual(sourceClips);
  const end = clip?.listSamplers()[0]?.getInput()?.getMax([])[0] ?? 0;
  const played = await playedSurface(glb, clip?.getName(), end - 1e-4);
  // Not in depth, which one camera hardly shows.
  const isAcross = (_: number, at: number) => at % 3 < 2;
  return gapBetween(played.filter(isAcross), RAISED.filter(isAcross)) / TRAVEL;
}

test('picture, prompt, video: the fit is overlaid, asks for an elbow, and its clip is kept', async ({
  app,
  page,
}, info) => {
  const mp4 = filmWave(info.outputPath('hail.mp4'));
  await app.choose({ 'figure.glb': await riggedFigure() });
  await app.expectRigged('figure.glb');
  await app.radio('Joints').click();
  await page.getByRole('checkbox', { name: 'Both sides' }).uncheck();
  await app.radio('LeftForeArm').check();
  await app.button('Delete joint').click();
  await app.expectDone('Delete');
  await app.radio('Animate').click();
  const guide = page.getByRole('dialog');

  await test.step('the guide gives a picture and prompts, by keyboard too', async () => {
    await app.button('From a video').press('Enter');
    await expect(guide).toBeFocused();
    const [saved] = await Promise.all([page.waitForEvent('download'), app.button('Save picture').click()]);
    expect(saved.suggestedFilename()).toBe('figure.png');
    expect([...(await readFile(await saved.path())).subarray(0, 8)]).toEqual([...PNG.subarray(0, 8)]);
    await app.button('Copy').press('Enter');
    await expect(app.button('Copied')).toBeVisible();
    await expect(page.locator('#prompts p').first()).toHaveText(
      await page.evaluate(() => navigator.clipboard.readText()),
    );
    await expectAccessible(page, '#guide');
    await page.keyboard.press('Escape');
    await expect(app.button('From a video')).toBeFocused();
    await page.keyboard.press('Enter');
  });

  await test.step('a damaged video, or a cancel, adds nothing', async () => {
    await app.choose({ '<b>cut.mp4': mp4.subarray(0, 600) }, 'video-files');
    await expect(page.getByRole('alert')).toContainText('<b>cut.mp4: It');
    await interruptAt(page, 'Following the motion');
    await app.choose({ 'hail.mp4': mp4 }, 'video-files');
    await expect(page.getByRole('status').filter({ hasText: 'Cancelled' })).toBeAttached();
    await app.expectSettled();
    await expect(page.locator('#undo')).toHaveAttribute('title', /Delete/);
  });

  await app.choose({ 'hail.mp4': mp4 }, 'video-files');
  await app.expectDone('Add hail.mp4');
  await expect(guide).toBeHidden();
  await expect(app.radio('hail')).toBeChecked();
  const stiff = await missAtEnd((await app.download()).glb);
  await app.button('Add the joint and fit again').click();
  await app.expectDone('Add a joint and fit again');
  const jointed = await missAtEnd((await app.download()).glb);
  expect(jointed).toBeLessThan(Math.min(stiff, 0.35));

  await test.step('the skeleton is drawn on the raised forearm', async () => {
    // The video is grey, so whatever has a hue is the overlay.
    const highestOnRight = () =>
      page.locator('#footage-canvas').evaluate((canvas: HTMLCanvasElement) => {
        const { width, height } = canvas;
        const left = Math.round(0.72 * width);
        const { data = [] } = canvas.getContext('2d')?.getImageData(left, 0, width, height) ?? {};
        const hasHue = (red: number, at: number) =>
          at % 4 === 0 && [1, 2].some((channel) => Math.abs(red - (data[at + channel] ?? 0)) > 40);
        return Array.from(data).findIndex(hasHue) / (4 * width * height);
      });
    const lowered = await highestOnRight();
    await page.getByRole('slider', { name: 'Time' }).fill('1');
    expect(await highestOnRight()).toBeGreaterThan(0);
    expect(await highestOnRight()).toBeLessThan(lowered - 0.03);
    await expectAccessible(page, '.main > :not(.source)');
  });

  await test.step('undo, a reload and a dropped download keep the clip', async () => {
    for (let step = 0; step < 2; step++) await page.keyboard.press('Control+Z');
    await expect(app.radio('hail')).toBeHidden();
    await page.keyboard.press('Control+Y');
    await expect(app.radio('hail')).toBeVisible();
    await expect(page.getByText('kept in this browser')).toBeVisible();
    await page.reload();
    await app.recent('figure.glb').click();
    await app.expectRigged('figure.glb');
    const { name, glb } = await app.download();
    expect(await missAtEnd(glb)).toBe(stiff);
    await app.choose({ [name]: glb });
    await app.expectRigged(name);
    expect(await missAtEnd((await app.download()).glb)).toBeCloseTo(stiff, 3);
  });
});

test.describe(() => {
  test.use({ webgl: false });

  const posed = (radians: number) => {
    const document = figure();
    document.getRoot().listAccessors()[0]?.setArray(waving(radians));
    return figureGlb(document);
  };

  test('a rig is discovered from a numbered sequence, a morph animation and a WebM', async ({
    app,
    page,
  }, info) => {
    // In the order of their numbers, and not of their letters.
    await app.choose({
      'wave10.glb': await posed(WAVE.radians),
      'wave8.glb': await posed(0),
      'wave9.glb': await posed(WAVE.radians / 2),
    });
    await app.expectRigged('wave8.glb');
    expect(await missAtEnd((await app.download()).glb)).toBeLessThan(0.2);

    await app.choose({ 'morph.glb': await figureGlb(figureWithMorphs([waving(WAVE.radians / 2), RAISED])) });
    await app.expectRigged('morph.glb');
    await page.getByRole('button', { name: 'Discover', exact: true }).click();
    await expect(page.locator('#download-note')).toContainText('1 clip');
    expect(await missAtEnd((await app.download()).glb, ['morph'])).toBeLessThan(0.2);

    await app.choose({ 'filmed.glb': await posed(0), 'hail.webm': filmWave(info.outputPath('hail.webm')) });
    await app.expectRigged('filmed.glb');
    expect(await missAtEnd((await app.download()).glb)).toBeLessThan(0.5);

    await app.choose({ 'lod0.obj': figureObj(), 'lod1.obj': 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' });
    await app.expectRigged('lod0.obj');
    await expect(page.getByText('rigged from its shape alone')).toBeVisible();
  });
});
