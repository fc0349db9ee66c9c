import { figure, figureGlb, figureGltf, figureWithSkeleton, isRed, POSITIONS } from './support/figure.ts';
import { expect, test } from './support/fixtures.ts';
import { redKtx2 } from './support/ktx2.ts';
import { type Colour, middleOf, movedShare, pixelsOf } from './support/screen.ts';
import { gapBetween } from './support/surface.ts';

test.use({ networks: false, deviceScaleFactor: 1 });

const isHot: Colour = (red, green, blue) => red > 190 && green > 170 && blue < 140;
const isAmber: Colour = (red, green, blue) =>
  red > 245 && Math.abs(green - 201) < 8 && Math.abs(blue - 74) < 12;

test('frames a model alike at any size, place and axis, and past a far speck', async ({ app }) => {
  async function silhouette(name: string, glb: Uint8Array, up: string, front: string) {
    await app.choose({ [name]: glb });
    await app.expectRigged(name);
    for (const [label, axis] of Object.entries({ Up: up, Front: front })) {
      await app.segment(label, axis).click();
      await app.expectRigged(name);
    }
    return pixelsOf(app.canvas, isRed);
  }
  const plain = await silhouette('plain.glb', await figureGlb(), '+y', '+z');

  const document = figure();
  const [body] = document.getRoot().listNodes();
  body
    ?.setScale([250, 250, 250])
    .setRotation([Math.SQRT1_2, 0, 0, Math.SQRT1_2])
    .setTranslation([3000, -500, 40]);
  const speck = document
    .createNode()
    .setMesh(body?.getMesh() ?? null)
    .setTranslation([-20_000, 0, 0]);
  document.getRoot().listScenes()[0]?.addChild(speck);
  const awkward = await silhouette('awkward.glb', await figureGlb(document), '+z', '-y');

  // Not zero, because the two skeletons cover slightly different pixels.
  expect(movedShare(plain, awkward)).toBeLessThan(0.2);
  expect(movedShare(awkward, plain)).toBeLessThan(0.2);
});

test('keeps the file’s own skeleton, whatever its order and names', async ({ app, page }) => {
  const names: [string, string, string] = ['rig:hips.001', '<img src=x onerror=alert(1)>', '<b>head</b>'];
  await app.choose({ '<i>own.glb': await figureGlb(figureWithSkeleton(names)) });
  await app.expectRigged('<i>own.glb');
  await page.getByRole('checkbox', { name: 'own skeleton' }).check();
  await app.segment('Tool', 'weights').click();
  await expect(page.locator('.joint')).toHaveText(names);

  const heatRow = async (joint: number) => {
    await app.joints.nth(joint).check();
    return middleOf(await pixelsOf(app.canvas, isHot)).y;
  };
  expect(await heatRow(2)).toBeLessThan((await heatRow(0)) - 100);
  await app.joints.nth(1).check();
  await expect(page.getByText(`Weight of ${names[1]}`)).toBeVisible();
  await expect(page.locator('img[src=x], i, .joint b')).toHaveCount(0);
});

test.describe(() => {
  test.use({ networks: true });

  test('rings a flaw, and turns a twist bone with its hand', async ({ app, page }) => {
    const document = figureWithSkeleton(['hips', 'chest', 'head']);
    const [head, chest] = document.getRoot().listSkins()[0]?.listJoints() ?? [];
    chest?.setTranslation([0, 0.3, 0.3]);
    head?.setTranslation([0, 0.3, -0.3]);
    await app.choose({ 'stray.glb': await figureGlb(document) });
    await app.expectRigged('stray.glb');
    await app.button('Options').click();
    await page.getByLabel('Twist bones').check();
    await app.expectRigged('stray.glb');
    await page.keyboard.press('Escape');
    await app.button('Dismiss').click();
    expect(await pixelsOf(app.canvas, isAmber)).toEqual([]);

    // Only the twist bone can turn the middle of the forearm.
    await app.radio('Pose').click();
    await app.radio('LeftHand').check();
    await page.getByRole('slider', { name: 'Rotate Y' }).fill('70');
    const drawn = await app.expectMovedFrom(POSITIONS);
    const isForearm = (_: number, at: number) => Math.abs((POSITIONS[at - (at % 3)] ?? 0) - 0.55) < 0.03;
    expect(gapBetween(drawn.filter(isForearm), POSITIONS.filter(isForearm))).toBeGreaterThan(0.01);

    await page.getByRole('checkbox', { name: 'own skeleton' }).check();
    await expect(page.getByText('lies outside the body')).toBeVisible();
    await app.button('Dismiss').click();
    expect((await pixelsOf(app.canvas, isAmber)).length).toBeGreaterThan(20);
  });
});

test('shows a KTX2 texture at phone width, through the page’s own transcoder', async ({
  app,
  page,
  requests,
}) => {
  await page.setViewportSize({ width: 360, height: 720 });
  await app.choose({ ...(await figureGltf('skin.ktx2')), 'skin.ktx2': redKtx2() });
  await app.expectRigged('figure.gltf');
  expect((await pixelsOf(app.canvas, isRed)).length).toBeGreaterThan(2000);
  expect(requests).toContainEqual(expect.stringContaining('basis_transcoder'));
  expect(await page.locator('#scroller').evaluate(({ scrollWidth }) => scrollWidth)).toBe(360);
  await expect(app.button('Download')).toBeInViewport({ ratio: 1 });
});
