/** Not a test: `npm run bench:page` prints the page's downloads, memory, and times to edit and to cancel. */
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { timeEdits } from './support/edit-times.ts';
import { figure, figureGlb } from './support/figure.ts';
import { test } from './support/fixtures.ts';
import { memoryOverModels } from './support/memory.ts';

test.setTimeout(0);

/** Makes the worker see an adapter. With no device behind it WASM takes over, whose runtime is then left out. */
const CLAIM_GPU = `Object.defineProperty(navigator, 'gpu', { value: { requestAdapter: async () => ({ info: {} }) } });`;

for (const [sample, backend] of [
  ['ranger', 'wasm'],
  ['fox', 'wasm'],
  ['ranger', 'webgpu'],
  ['fox', 'webgpu'],
] as const) {
  test(`gzipped downloads for the ${sample}, on ${backend}`, async ({ app, context, requests, site }) => {
    const isUnused = (url: string) => backend === 'webgpu' && /threaded(?!\.jspi)|ort\.wasm/.test(url);
    const files = () => [...new Set(requests)].filter((url) => url.startsWith(site) && !isUnused(url));
    const sizeOf = (url: string) =>
      gzipSync(readFileSync(`dist/site/${url.slice(site.length) || 'index.html'}`)).length;
    const kilobytes = () => Math.round(files().reduce((sum, url) => sum + sizeOf(url), 0) / 1000);
    await context.route(/browser-worker[^/]*\.js$/, async (route) => {
      const response = await route.fetch();
      await route.fulfill({
        response,
        body: (backend === 'webgpu' ? CLAIM_GPU : '') + (await response.text()),
      });
    });
    await app.page.waitForLoadState('networkidle');
    const rows = [{ until: 'the first view', kB: kilobytes() }];
    await app.page
      .locator('marrow-rigger')
      .evaluate((editor, backend) => Object.assign(editor, { options: { backend } }), backend);
    await app.button(sample).click();
    await app.expectRigged(sample);
    rows.push({ until: 'the first rig', kB: kilobytes() });
    console.table(rows);
  });
}

test('memory over 50 models, with the networks and the view', async ({ app }) => {
  const measured = await memoryOverModels(app, [5, 10, 20, 30, 40, 50], 4e6);
  const megabytes = (bytes: number) => Number((bytes / 1e6).toFixed(1));
  console.table(
    measured.map(({ models, page, wasm }) => ({ models, pageMB: megabytes(page), wasmMB: megabytes(wasm) })),
  );
});

for (const isPrepared of [false, true]) {
  test(`from a drop to the rig on show, ${isPrepared ? 'after some seconds on the page' : 'at once'}`, async ({
    app,
    page,
  }) => {
    const file = { 'figure.glb': await figureGlb(figure(0.0145)) };
    if (isPrepared) await page.mouse.move(100, 100).then(() => page.waitForTimeout(5000));
    const started = Date.now();
    await app.choose(file);
    await page.locator('#frame.studio').waitFor();
    console.table({ shownMs: Date.now() - started, rig: await page.locator('#report-time').textContent() });
  });
}

test('edits of 50,000 triangles with a 4K texture', async ({ app }) => {
  console.table(await timeEdits(app));
});

test.describe(() => {
  test.use({ webgl: false });

  test('from a press of Cancel, in each stage, until the editor is free', async ({ app, page }) => {
    const rows = [];
    for (const stage of ['Finding its volume', 'Fitting the skeleton', 'Painting weights']) {
      const started = page.waitForEvent('worker');
      const cancelled = page.locator('#progress').evaluate(async (card: HTMLElement, stage) => {
        const until = (isSo: () => boolean) =>
          new Promise<void>((done) =>
            new MutationObserver(() => isSo() && done()).observe(card, {
              subtree: true,
              childList: true,
              attributes: true,
            }),
          );
        await until(() => !card.hidden && card.textContent.includes(stage));
        const [pressed, freed] = [performance.now(), until(() => card.hidden === true)];
        card.querySelector('button')?.click();
        await freed;
        return { at: Date.now(), freeMs: Math.round(performance.now() - pressed) };
      }, stage);
      await app.button('ranger').click();
      await (await started).waitForEvent('close');
      const { at, freeMs } = await cancelled;
      rows.push({ stage, freeMs, workerGoneMs: Date.now() - at });
    }
    console.table(rows);
  });
});
