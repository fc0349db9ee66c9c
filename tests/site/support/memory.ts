import type { Page } from '@playwright/test';

/** Bytes in use after a collection: JavaScript objects and array buffers in the page, and WASM in its worker. */
export async function memoryOf(page: Page): Promise<{ page: number; wasm: number }> {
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
export async function watchMemories(page: Page): Promise<void> {
  await page.context().route(/browser-worker[^/]*\.js$/, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: SPY + (await response.text()) });
  });
}
