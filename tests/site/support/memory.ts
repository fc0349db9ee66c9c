import type { Page } from '@playwright/test';
import type { App } from './app.ts';
import { figure, figureGlb } from './figure.ts';

/** Bytes in use after a collection: JavaScript objects and array buffers in the page, and WASM in its worker. */
async function memoryOf(page: Page): Promise<{ page: number; wasm: number }> {
  const session = await page.context().newCDPSession(page);
  // Buffers are freed a collection after their objects.
  for (let pass = 0; pass < 2; pass++) await session.send('HeapProfiler.collectGarbage');
  const { usedSize, backingStorageSize } = await session.send('Runtime.getHeapUsage');
  await session.detach();
  const sizes = page
    .workers()
    .map((worker) => worker.evaluate<number[]>('self.memories?.map((each) => each.buffer.byteLength) ?? []'));
  return {
    page: usedSize + backingStorageSize,
    wasm: (await Promise.all(sizes)).flat().reduce((sum, size) => sum + size, 0),
  };
}

const SPY = `{
  self.memories = [];
  const { instantiate, Memory } = WebAssembly;
  WebAssembly.instantiate = async (...args) => {
    const made = await instantiate(...args);
    const shared = [...Object.values(args[1] ?? {}), (made.instance ?? made).exports].flatMap(Object.values);
    self.memories.push(...shared.filter((each) => each instanceof Memory));
    return made;
  };
}`;

/** Has each worker that starts from now on list its WASM memories. */
async function watchMemories(page: Page): Promise<void> {
  await page.context().route(/browser-worker[^/]*\.js$/, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: SPY + (await response.text()) });
  });
}

/** Opens copies of the figure in the editor, and measures after each count of them. */
export async function memoryOverModels({ page }: App, counts: number[], ballast: number) {
  const document = figure();
  const unused = document
    .createAccessor()
    .setType('VEC4')
    .setArray(new Float32Array(ballast / 4));
  unused.setBuffer(document.getRoot().listBuffers()[0] ?? null);
  const glb = await figureGlb(document);
  await page.route('**/ballast.glb', (route) => route.fulfill({ body: Buffer.from(glb) }));
  await watchMemories(page);

  const measured = [];
  for (const [index, count] of counts.entries()) {
    await page.locator('marrow-rigger').evaluate(
      async (editor: HTMLElementTagNameMap['marrow-rigger'], more) => {
        const data = await (await fetch('ballast.glb')).arrayBuffer();
        for (let model = 0; model < more; model++) await editor.open({ name: 'figure.glb', data });
        // It waits its turn, so nothing is in flight when memory is read.
        await editor.export();
      },
      count - (counts[index - 1] ?? 0),
    );
    measured.push({ models: count, ...(await memoryOf(page)) });
  }
  return measured;
}
