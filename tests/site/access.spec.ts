import { expectAccessible } from './support/axe.ts';
import { POSITIONS } from './support/figure.ts';
import { expect, test } from './support/fixtures.ts';
import { riggedFigure } from './support/rigged.ts';

test.use({ viewport: { width: 360, height: 720 }, hasTouch: true, isMobile: true });

test('on a phone every tool passes axe, and a finger or the keys can pose and paint', async ({
  app,
  page,
}) => {
  await expectAccessible(page);
  await app.choose({ 'figure.glb': await riggedFigure() });
  await app.expectRigged('figure.glb');
  await expect(app.radio('Still')).toBeChecked();
  await expect(app.radio('Walk')).toBeVisible();
  await expectAccessible(page);

  await app.radio('Pose').tap();
  const { x, y } = await app.centreOf(app.button('Reach with RightHand'));
  const finger = await page.context().newCDPSession(page);
  await finger.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [{ x, y }] });
  await finger.send('Input.dispatchTouchEvent', {
    type: 'touchMove',
    touchPoints: [{ x: x + 10, y: y - 50 }],
  });
  await finger.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  const touched = await app.expectMovedFrom(POSITIONS, 0.2);
  await app.button('Reach with LeftFoot').press('Shift+ArrowUp');
  await app.expectMovedFrom(touched, 0.1);
  await app.button('Add key').tap();
  await app.button('Reach with LeftFoot').press('Enter');
  await expect(app.radio('LeftFoot')).toBeChecked();
  await expectAccessible(page, '.main > :not(.source)');

  await app.segment('Tool', 'weights').tap();
  await app.button('Brush.').press('Enter');
  await app.expectDone('Paint mixamorig:LeftFoot');
  await expectAccessible(page, '.inspector');
  for (const tool of ['joints', 'shapes']) {
    await app.segment('Tool', tool).tap();
    await expectAccessible(page, '.inspector');
  }
  for (const menu of ['Options', 'Export']) {
    await app.button(menu).tap();
    await expectAccessible(page, '#bar');
  }
  await app.radio('VRM').tap();
  await expectAccessible(page, '#export-form');
});
