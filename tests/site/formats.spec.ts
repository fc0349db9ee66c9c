import { readFile } from 'node:fs/promises';
import type { App } from './support/app.ts';
import { expect, test } from './support/fixtures.ts';
import { jointsOf, readRigged } from './support/glb.ts';
import { riggedFigure } from './support/rigged.ts';

test.use({ webgl: false, networks: false });

async function exported(app: App, format: string) {
  const [file] = await Promise.all([
    app.page.waitForEvent('download'),
    app.button(`Export ${format}`).click(),
  ]);
  await app.expectSettled();
  return { name: file.suggestedFilename(), bytes: new Uint8Array(await readFile(await file.path())) };
}

test('presets and a VRM are exported beside the GLB, and each format drops back in', async ({
  app,
  page,
}) => {
  await app.choose({ 'figure.glb': await riggedFigure() });
  await app.expectRigged('figure.glb');
  const choose = async (target: string) => {
    await app.button('Export').click();
    await app.radio(target).click();
  };

  await choose('Unreal');
  await expect(page.getByText('UE5 mannequin')).toBeVisible();
  await page.getByRole('checkbox', { name: 'Walk', exact: true }).check();
  const fbx = await exported(app, 'FBX');
  expect(fbx.name).toBe('figure-unreal.fbx');
  for (const text of ['Kaydara FBX Binary', 'upperarm_l', 'walk'])
    expect(Buffer.from(fbx.bytes).includes(text), text).toBe(true);

  await choose('VRM');
  await page.getByLabel('Title').fill('<b>Hero</b>');
  await page.getByLabel('Author').fill('Ada');
  await page.getByLabel('Licence').selectOption('My own terms');
  await app.button('Export VRM').click();
  await expect(page.getByLabel('Address')).toBeFocused();
  await page.keyboard.type('https://example.com/terms');
  const vrm = await exported(app, 'VRM');
  const json = vrm.bytes.subarray(20, 20 + new DataView(vrm.bytes.buffer).getUint32(12, true));
  expect(JSON.parse(new TextDecoder().decode(json)).extensions.VRMC_vrm.meta).toMatchObject({
    name: '<b>Hero</b>',
    authors: ['Ada'],
    otherLicenseUrl: 'https://example.com/terms',
  });

  // None of that has changed the rig, nor what the first button saves.
  const { name, glb } = await app.download();
  expect(name).toBe('figure-rigged.glb');
  expect(jointsOf(await readRigged(glb))).toEqual(jointsOf(await readRigged(await riggedFigure())));

  await app.choose({ 'stroll.fbx': fbx.bytes }, 'clip-files');
  await expect(page.locator('#download-note')).toContainText('2 clips');
  for (const file of [fbx, vrm]) {
    await app.choose({ [file.name]: file.bytes });
    await app.expectRigged(file.name);
    await readRigged((await app.download()).glb);
  }
});
