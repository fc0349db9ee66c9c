/** Work that the page saved in each version of its formats: a box figure, rigged as a creature, posed and keyed. */
import { readFileSync } from 'node:fs';
import { deserialize } from 'node:v8';
import type { App } from './support/app.ts';
import { expect, test } from './support/fixtures.ts';
import { jointsOf, readRigged, weightsOf } from './support/glb.ts';

const DOWNLOAD = readFileSync(new URL('fixtures/notes-v1.glb', import.meta.url));
/** The object store by key, and from version 3 as a list of keys and values, with the bytes of each file in place of its Blob. */
const recordsOf = (version: number) =>
  deserialize(readFileSync(new URL(`fixtures/indexed-db-v${version}.bin`, import.meta.url)));

test.use({ networks: false });

async function expectResumed(app: App): Promise<void> {
  const { page } = app;
  await app.expectRigged('figure.glb');
  await expect(page.locator('#messages')).toBeEmpty();
  await expect(app.button('Go back to the guesses')).toBeVisible();
  await app.radio('My clip').check();
  await app.button('Edit keys').click();
  await app.radio('spine_1').check();
  await app.button('Key at 0.50 s').click();
  await expect(page.getByRole('spinbutton', { name: 'Rotate Z' })).toHaveValue('40');
  const [saved, again] = [await readRigged(DOWNLOAD), await readRigged((await app.download()).glb)];
  expect([jointsOf(again), weightsOf(again)]).toEqual([jointsOf(saved), weightsOf(saved)]);
}

test("a download's notes still give back the options, the pose and the keys", async ({ app }) => {
  await app.choose({ 'figure.glb': DOWNLOAD });
  await expectResumed(app);
});

for (const version of [1, 2, 3]) {
  test(`the browser's records of version ${version} are listed and restored`, async ({ app, page }) => {
    await page.evaluate(async (records) => {
      const request = indexedDB.open('marrow');
      request.onupgradeneeded = () => request.result.createObjectStore('unsaved');
      await new Promise((resolve) => request.addEventListener('success', resolve));
      const transaction = request.result.transaction('unsaved', 'readwrite');
      for (const [key, value] of Array.isArray(records) ? records : Object.entries(records)) {
        if ([key].flat().at(-1) === 'files') for (const file of value) file.data = new Blob([file.data]);
        transaction.objectStore('unsaved').put(value, key);
      }
      await new Promise((resolve) => transaction.addEventListener('complete', resolve));
    }, recordsOf(version));
    await page.reload();
    await app.recent('figure.glb').click();
    await expectResumed(app);
  });
}
