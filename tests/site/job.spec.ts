import { writeFile } from 'node:fs/promises';
import { figureGlb, POSITIONS } from './support/figure.ts';
import { expect, test } from './support/fixtures.ts';
import { jointsOf, readRigged, weightsOf } from './support/glb.ts';
import { drawnSurface, gapBetween, playedSurface } from './support/surface.ts';

test.use({ reducedMotion: 'no-preference' });

test('drop, walk, move a knee, undo, redo, pose by IK, key it, download, and drop it back', async ({
  app,
  page,
}, info) => {
  const time = page.getByRole('slider', { name: 'Time' });
  const downloaded = async () => readRigged((await app.download()).glb);

  await test.step('it walks unasked', async () => {
    await writeFile(info.outputPath('hero.glb'), await figureGlb());
    await app.drop(info.outputPath('hero.glb'));
    await app.expectRigged('hero.glb');
    await expect(app.radio('Walk')).toBeChecked();
    await app.expectMovedFrom(await app.expectMovedFrom(POSITIONS));
    await page.getByLabel('Include it in the download').check();
    await app.radio('Joints').click();
    await app.expectDrawn(POSITIONS);
  });

  const corrected = await test.step('one drag moves both knees, and the weights follow', async () => {
    const before = await downloaded();
    await app.radio('LeftLeg').check();
    const knee = await app.centreOf(app.button('Move LeftLeg'));
    await page.keyboard.press('Escape');
    await app.drag(knee, { x: 0, y: -20 });
    await app.expectDone('Move mixamorig:LeftLeg');
    const after = await downloaded();
    const rise = (name: string) => (jointsOf(after)[name]?.[1] ?? 0) - (jointsOf(before)[name]?.[1] ?? 0);
    expect(rise('LeftLeg')).toBeGreaterThan(0.05);
    expect(rise('RightLeg')).toBeCloseTo(rise('LeftLeg'), 1);
    expect(rise('LeftFoot')).toBeCloseTo(0, 4);
    expect(gapBetween(weightsOf(before), weightsOf(after))).toBeGreaterThan(0.1);

    await app.button('Undo').click();
    await app.expectDone('Include walk');
    const undone = await downloaded();
    expect([jointsOf(undone), weightsOf(undone)]).toEqual([jointsOf(before), weightsOf(before)]);
    await page.keyboard.press('Control+Shift+Z');
    await app.expectDone('Move mixamorig:LeftLeg');
    return after;
  });

  const posed = await test.step('a hand follows the pointer, and two keys make a clip', async () => {
    await app.radio('Pose').click();
    await app.button('Add key').click();
    const hand = app.button('Reach with LeftHand');
    const from = await app.centreOf(hand);
    await app.drag(from, { x: -25, y: -70 });
    const miss = async () => {
      const { x, y } = await app.centreOf(hand);
      return Math.hypot(x - (from.x - 25), y - (from.y - 70));
    };
    await expect.poll(miss).toBeLessThan(2);
    await app.button('Add key').click();
    await expect(page.getByRole('button', { name: /^Key at/ })).toHaveCount(2);
    return app.expectMovedFrom(POSITIONS, 0.2);
  });

  const { name, glb } = await app.download();
  await test.step('plain Three.js plays the download as the preview does', async () => {
    const root = await readRigged(glb);
    expect([jointsOf(root), weightsOf(root)]).toEqual([jointsOf(corrected), weightsOf(corrected)]);
    expect(root.listAnimations().map((clip) => clip.getName())).toEqual(['walk', 'My clip']);
    await time.fill('0.3');
    await app.expectDrawn(await playedSurface(glb, 'My clip', 0.3));
    await app.radio('Animate').click();
    await app.radio('Walk').click();
    await expect(time).not.toHaveAttribute('max', '0.5');
    await time.fill('0.4');
    await app.expectDrawn(await playedSurface(glb, 'walk', 0.4));
    expect(gapBetween(await drawnSurface(page), POSITIONS)).toBeGreaterThan(0.1);
  });

  await test.step('a fresh page resumes from it', async () => {
    await writeFile(info.outputPath(name), glb);
    await page.reload();
    await app.drop(info.outputPath(name));
    await app.expectRigged(name);
    await expect(page.getByText('Rigged in')).toBeHidden();
    await expect(page.getByText('In place')).toBeVisible();
    await app.radio('My clip').click();
    await expect(page.getByText('In place')).toBeHidden();
    await app.button('Edit keys').click();
    await app.button('Key at 0.50').click();
    await app.expectDrawn(posed);
    const again = await app.download();
    const root = await readRigged(again.glb);
    expect(again.name).toBe(name);
    expect(weightsOf(root)).toEqual(weightsOf(corrected));
    for (const clip of ['walk', 'My clip']) {
      const [first, second] = await Promise.all(
        [glb, again.glb].map((file) => playedSurface(file, clip, 0.4)),
      );
      expect(gapBetween(first ?? [], second ?? [])).toBeLessThan(1e-4);
    }
  });
});
