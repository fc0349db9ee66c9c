/** Files that come with a rig, with several characters, or with a body that is in doubt. */
import { tangle } from '../web/support/beast.ts';
import { bow, bvhOf, glbOf, human } from '../web/support/capsule-rigs.ts';
import { person } from '../web/support/person.ts';
import { coupleOf, sceneOf } from '../web/support/scene.ts';
import { expect, test } from './support/fixtures.ts';
import { jointsOf, readRigged } from './support/glb.ts';

const NUMBERED = human().map((bone, index) => ({ ...bone, name: `Bone${index}` }));

test('a model is rigged like another, and its bone map and a clip’s are corrected', async ({ app, page }) => {
  await app.choose({ 'new.glb': await sceneOf({ Body: person() }) });
  await app.expectRigged('new.glb');
  await app.choose({ 'old.glb': await glbOf(NUMBERED, { takes: { bow: bow(30) } }) }, 'like-files');
  await app.expectDone('Rig again');
  const root = await readRigged((await app.download()).glb);
  expect(Object.keys(jointsOf(root)).sort()).toEqual(NUMBERED.map(({ name }) => name).sort());
  expect(root.listAnimations().map((clip) => clip.getName())).toEqual(['bow']);

  await app.choose({ 'nod.bvh': bvhOf(NUMBERED, bow(20)) }, 'clip-files');
  for (const id of ['#rig-map', '#clip-map']) {
    const form = page.locator(id);
    await form.locator('summary').click();
    await expect(form.getByLabel('Left upper arm')).toHaveValue('Bone7');
    await form.getByLabel('Neck').selectOption('');
    await form.getByLabel('Head').selectOption('Bone3');
    await form.getByRole('button', { name: 'Apply' }).click();
    await app.expectDone(id === '#rig-map' ? 'Correct the bone map' : "Correct the clip's bone map");
    await form.locator('summary').click();
    await form.locator('summary').click();
    await expect(form.getByLabel('Head')).toHaveValue('Bone3');
  }
});

test('each of two characters is rigged in turn, into one download', async ({ app, page }) => {
  await app.choose({ 'two.glb': await coupleOf(person()) });
  await app.expectRigged('two.glb');
  await page.getByLabel('Character', { exact: true }).selectOption('2');
  await app.expectRigged('two-rigged.glb');
  await readRigged((await app.download()).glb, 2);
});

test('a doubtful rig offers other readings as pictures, and a click takes one', async ({ app, page }) => {
  await app.choose({ 'odd.glb': await sceneOf({ Odd: tangle() }) });
  await app.expectRigged('odd.glb');
  const reading = page.locator('#readings button').first();
  const inked = (canvas: HTMLCanvasElement) =>
    canvas.getContext('2d')?.getImageData(0, 0, canvas.width, canvas.height).data.filter(Boolean).length;
  expect(await reading.locator('canvas').evaluate(inked)).toBeGreaterThan(2000);
  await reading.click();
  await app.expectDone('Rig again');
  await expect(app.button('Go back to the guesses')).toBeVisible();
});
