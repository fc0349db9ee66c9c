import { expect, test } from './support/fixtures.ts';
import { memoryOverModels } from './support/memory.ts';

test.use({ webgl: false, networks: false });

/** Of ballast in each file. A leak of the file, its export or its character would add this much a model. */
const BALLAST = 4e6;

test('rigging one model after another leaves memory flat', async ({ app }) => {
  const [early, late] = await memoryOverModels(app, [3, 10], BALLAST);
  expect(early?.wasm).toBeGreaterThan(0);
  // WASM memory grows in steps, and one may come late, by how two models overlap. A leak would add seven.
  expect((late?.wasm ?? Infinity) - (early?.wasm ?? 0)).toBeLessThan(3 * BALLAST);
  expect((late?.page ?? Infinity) - (early?.page ?? 0)).toBeLessThan(BALLAST / 4);
});
