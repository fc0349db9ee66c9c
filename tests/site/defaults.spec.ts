/** What a new user does without thinking must give the right result. */
import { person } from '../web/support/person.ts';
import { sceneOf } from '../web/support/scene.ts';
import { expect, test } from './support/fixtures.ts';
import { readRigged } from './support/glb.ts';
import { drawnSurface } from './support/surface.ts';

test('the download holds the clip on show, and no typing, click or key is lost or doubled', async ({
  app,
  page,
}) => {
  await app.choose({ 'one.glb': await sceneOf({ Body: person() }) });
  await app.expectRigged('one.glb');
  const saved = async () => readRigged((await app.download()).glb);

  await test.step('the clip that plays is saved', async () => {
    await app.radio('Kick').check();
    await expect(app.button('Download')).toContainText('With Kick');
    expect((await saved()).listAnimations().map((clip) => clip.getName())).toEqual(['kick']);
  });

  await test.step('a frame is keyed after the last key, and an unkeyed pose outlasts a scrub', async () => {
    for (const time of ['0.5', '0.2']) {
      await app.radio('Animate').check();
      await app.radio('Kick').check();
      await expect(page.locator('#clock')).toContainText('/ 1.');
      await page.getByLabel('Time', { exact: true }).fill(time);
      await app.button('Pose this frame').click();
      const posed = await drawnSurface(page);
      if (time === '0.2') {
        await expect(page.locator('#clock')).toContainText('0.50 /');
        await page.getByLabel('Time', { exact: true }).fill('1');
        await app.expectDrawn(posed);
      }
      await app.button('Add key').click();
    }
    await expect(page.locator('#keys button')).toHaveCount(2);
  });

  await test.step('a double click adds one joint, which takes three typed coordinates off the centre line', async () => {
    await app.radio('Joints').check();
    const count = await app.joints.count();
    await app.radio('Spine1').check();
    await app.button('Add child').dblclick();
    await app.expectDone('Add a joint to');
    await expect(app.joints).toHaveCount(count + 1);
    await page.getByLabel('Position X').focus();
    for (const [axis, value] of ['0.11', '1.22', '-0.05'].entries()) {
      await page.keyboard.press('Control+A');
      await page.keyboard.type(value, { delay: 60 });
      if (axis < 2) await page.keyboard.press('Tab');
    }
    await expect(app.button('Download')).toBeEnabled();
    const added = (await saved()).listNodes().find((node) => node.getName().includes('joint_1'));
    expect(added?.getWorldTranslation()).toEqual(
      [0.11, 1.22, -0.05].map((value) => expect.closeTo(value, 4)),
    );
    await page.getByLabel('Name', { exact: true }).fill(' ');
    await page.keyboard.press('Enter');
    await app.expectSettled();
    await app.canvas.press('Backspace');
    await expect(app.joints).toHaveCount(count);
  });
});
