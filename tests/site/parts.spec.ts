import { writeFile } from 'node:fs/promises';
import { NodeIO } from '@gltf-transform/core';
import { BoxGeometry } from 'three';
import { rowsOf } from '../web/support/figure.ts';
import { person } from '../web/support/person.ts';
import { sceneOf } from '../web/support/scene.ts';
import { figureGlb, figureWithSkeleton } from './support/figure.ts';
import { expect, test } from './support/fixtures.ts';
import { jointsOf, readRigged } from './support/glb.ts';

/** With weights, and without Marrow's record. */
async function foreignRig(): Promise<Uint8Array> {
  const rigger = (await import('marrow-rig')).createRigger();
  const bare = await figureGlb(figureWithSkeleton(['low', 'middle', 'top']));
  const document = await new NodeIO().readBinary((await rigger.skin(bare, { method: 'geometric' })).glb);
  rigger.dispose();
  document.getRoot().listSkins()[0]?.setExtras({});
  return figureGlb(document);
}

test('a part is selected and called rigid, and a limb is added by two clicks', async ({ app, page }) => {
  const box = new BoxGeometry(0.3, 0.3, 0.2, 4, 4, 4).translate(0, 0.9, 0.3);
  const pouch = { positions: box.getAttribute('position').array, indices: box.index?.array };
  await app.choose({ 'one.glb': await sceneOf({ Body: person(), Pouch: pouch }) });
  await app.expectRigged('one.glb');
  await app.radio('Parts').check();
  await app.radio('Head').check();
  const middle = await app.centreOf(app.canvas);
  await page.mouse.click(middle.x, middle.y);
  await app.button('Rigid on Head').click();
  await app.expectDone('Call a part rigid');
  const root = await readRigged((await app.download()).glb);
  const joints = root
    .listMeshes()
    .find((mesh) => mesh.getName() === 'Pouch')
    ?.listPrimitives()[0]
    ?.getAttribute('JOINTS_0');
  const head = Object.keys(jointsOf(root)).indexOf('Head');
  expect(new Set(joints?.getArray())).toEqual(new Set([head, 0]));

  await app.button('Undo').click();
  await expect(app.button('Scenery')).toBeEnabled();
  await app.button('Prop').click();
  await app.expectDone('Call a part a prop');
  // Its up is now a choice, which no later fit changes.
  await expect(app.segment('Up', '+y')).toBeChecked();
  await expect(page.locator('#guess-again')).toBeVisible();
  await app.button('Undo').click();
  await app.expectSettled();
  await app.button('Add a tail').click();
  const { x, y } = await app.centreOf(app.canvas);
  await page.mouse.click(x, y);
  await expect(page.locator('#parts-hint')).toContainText('2 of 2');
  await app.button('Undo').click();
  await expect(page.locator('#parts-hint')).toContainText('1 of 2');
  for (const drop of [-12, 12]) await page.mouse.click(x, y + drop);
  await app.expectDone('Add a tail');
  await expect(app.radio('tail_1')).toBeVisible();
});

test('a click that takes too much steps back, and the view shows the axes of the file', async ({
  app,
  page,
}) => {
  const { positions, indices } = person();
  const zUp = rowsOf(positions).flatMap(([x = 0, y = 0, z = 0]) => [x, -z, y]);
  await app.choose({ 'one.glb': await sceneOf({ Body: { positions: zUp, indices } }) });
  await app.expectRigged('one.glb');
  await expect(app.segment('Up', '+z')).toBeChecked();
  const axes = page.getByRole('img', { name: 'The file’s own axes' });
  const [hub, top] = [await app.centreOf(axes), await app.centreOf(axes.getByText('+Z'))];
  expect(hub.y - top.y).toBeGreaterThan(25);

  await app.radio('Parts').check();
  const less = app.button('Take less');
  await expect(less).toBeDisabled();
  const { x, y } = await app.centreOf(app.canvas);
  await page.mouse.click(x, y - 20);
  const status = page.locator('#status');
  await expect(status).toContainText('vertices are selected');
  const selected = async () => Number.parseInt(await status.innerText(), 10);
  const first = await selected();
  await less.click();
  await expect.poll(selected).toBeLessThan(first);
  const smaller = await selected();
  expect(smaller).toBeGreaterThan(0);
  await page.mouse.click(x, y - 20);
  await expect.poll(selected).toBeGreaterThan(smaller);
  await less.click();
  await expect.poll(selected).toBe(smaller);
});

test('a lasso selects right through the model, and with Shift takes away', async ({ app, page }) => {
  const body = person();
  await app.choose({ 'one.glb': await sceneOf({ Body: body }) });
  await app.expectRigged('one.glb');
  await app.radio('Parts').check();
  await app.radio('Lasso').check();
  const { x = 0, y = 0, width = 0, height = 0 } = (await app.canvas.boundingBox()) ?? {};
  async function drawDownTo(bottom: number): Promise<number> {
    await page.mouse.move(x + 4, y + bottom);
    await page.mouse.down();
    for (const [right, down] of [
      [4, 2],
      [width - 4, 2],
      [width - 4, bottom],
    ] as const)
      await page.mouse.move(x + right, y + down);
    await page.mouse.up();
    return Number.parseInt(await page.locator('#status').innerText(), 10);
  }
  const all = await drawDownTo(height - 4);
  expect(all).toBeGreaterThanOrEqual(body.positions.length / 3);
  await page.keyboard.down('Shift');
  const lower = await drawDownTo(height / 2);
  await page.keyboard.up('Shift');
  expect(lower / all).toBeGreaterThan(0.2);
  expect(lower / all).toBeLessThan(0.8);
  await app.button('Rigid on its bone').click();
  await app.expectDone('Call a part rigid');
});

test('a rigged file opens with its own rig, and a model that misses the left side still opens', async ({
  app,
  page,
}, info) => {
  await app.choose({ 'own.glb': await foreignRig() });
  await app.expectRigged('own.glb');
  const names = async () => Object.keys(jointsOf(await readRigged((await app.download()).glb)));
  expect((await names()).sort()).toEqual(['low', 'middle', 'top']);
  await app.button('Fit a new rig').click();
  await app.expectDone('Rig again');
  expect(await names()).toContain('LeftHand');

  await writeFile(info.outputPath('bare.glb'), await figureGlb());
  await app.drop(info.outputPath('bare.glb'), { x: 900, y: 300 });
  await app.expectRigged('bare.glb');
  await app.choose({ 'dance.gif': 'GIF89a' });
  await expect(page.getByRole('alert')).toContainText('MP4 or WebM');
});
