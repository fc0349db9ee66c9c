import { test as base, expect } from '@playwright/test';
import { App } from './app.ts';
import { serveFolder } from './serve.ts';
import { watchScenes } from './surface.ts';

interface Fixtures {
  /** Off in tests that do not look at the model: setting up the lights takes software WebGL seconds. */
  webgl: boolean;
  /** Off in tests that any rig will do for: ONNX Runtime then fails to load, which leaves the geometric method. */
  networks: boolean;
  /** The addresses that may be asked for. The first is the page's. */
  sites: string[];
  /** Every request so far by the page and its workers. */
  requests: string[];
  /** Before it has gone anywhere. */
  visitor: App;
  app: App;
}

function refuseWebGl(): void {
  const { getContext } = HTMLCanvasElement.prototype;
  Object.assign(HTMLCanvasElement.prototype, {
    getContext(this: HTMLCanvasElement, kind: string, options: unknown) {
      return kind === '2d' ? getContext.call(this, kind, options) : null;
    },
  });
}

/**
 * Every test runs from a sub-path, and fails on an uncaught error, a breach of the page's policy, or a request
 * for anything outside it.
 */
export const test = base.extend<Fixtures, { site: string }>({
  webgl: [true, { option: true }],
  networks: [true, { option: true }],

  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const { url, close } = await serveFolder('dist/site');
      await use(url);
      await close();
    },
    { scope: 'worker' },
  ],

  sites: ({ site }, use) => use([site]),

  async requests({ context, sites }, use) {
    const requests: string[] = [];
    const isForeign = (url: string) => ![...sites, 'blob:', 'data:'].some((start) => url.startsWith(start));
    context.on('request', (request) => requests.push(request.url()));
    await context.route(
      ({ href }) => isForeign(href),
      (route) => route.abort(),
    );
    await use(requests);
    expect(requests.filter(isForeign)).toEqual([]);
  },

  async visitor({ page, context, webgl, networks, requests: _watched }, use) {
    const errors: string[] = [];
    page.on('pageerror', ({ stack, message }) => errors.push(stack ?? message));
    page.on('console', (message) => {
      if (/Content Security Policy|Multiple instances/.test(message.text())) errors.push(message.text());
    });
    if (!webgl) await page.addInitScript(refuseWebGl);
    if (!networks) await context.route(/ort-wasm|\.onnx$/, (route) => route.fulfill({ status: 404 }));
    await watchScenes(page);
    await use(new App(page));
    expect(errors).toEqual([]);
  },

  async app({ visitor, page, site }, use) {
    await page.goto(site);
    await use(visitor);
  },
});

export { expect };
