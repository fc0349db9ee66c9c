import { test as base, expect } from '@playwright/test';
import { preview } from 'vite';
import { App } from './app.ts';
import { watchScenes } from './surface.ts';

interface Fixtures {
  /** Off in tests that do not look at the model: lighting the studio takes software WebGL seconds. */
  webgl: boolean;
  /** Every request so far by the page and its workers. */
  requests: string[];
  app: App;
}

/** Every test runs from a sub-path, and fails on an uncaught error or a request for anything outside it. */
export const test = base.extend<Fixtures, { site: string }>({
  webgl: [true, { option: true }],

  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const server = await preview({ base: '/tools/marrow/', preview: { port: 0 }, logLevel: 'silent' });
      await use(server.resolvedUrls?.local[0] ?? '');
      await server.close();
    },
    { scope: 'worker' },
  ],

  async requests({ context, site }, use) {
    const requests: string[] = [];
    const isForeign = (url: string) => !url.startsWith(site) && !/^(blob|data):/.test(url);
    context.on('request', (request) => requests.push(request.url()));
    await context.route(
      ({ href }) => isForeign(href),
      (route) => route.abort(),
    );
    await use(requests);
    expect(requests.filter(isForeign)).toEqual([]);
  },

  async app({ page, site, webgl, requests: _watched }, use) {
    const errors: Error[] = [];
    page.on('pageerror', (error) => errors.push(error));
    if (!webgl)
      await page.addInitScript(() => Object.assign(HTMLCanvasElement.prototype, { getContext: () => null }));
    await watchScenes(page);
    await page.goto(site);
    await use(new App(page));
    expect(errors).toEqual([]);
  },
});

export { expect };
