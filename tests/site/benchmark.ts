/** Not a test: `npm run bench:page` prints the figures in docs/embedding.md. */
import { test } from './support/fixtures.ts';
import { memoryOverModels } from './support/memory.ts';

test.setTimeout(0);

test('memory over 50 models, with the networks and the view', async ({ app }) => {
  const measured = await memoryOverModels(app, [5, 10, 20, 30, 40, 50], 4e6);
  const megabytes = (bytes: number) => Number((bytes / 1e6).toFixed(1));
  console.table(
    measured.map(({ models, page, wasm }) => ({ models, pageMB: megabytes(page), wasmMB: megabytes(wasm) })),
  );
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
