/** The networks' threads, which a browser allows only to a page that is cross-origin isolated. */
import type { Page } from '@playwright/test';
import { FIGURE } from '../web/support/figure.ts';
import { expect, test } from './support/fixtures.ts';
import { serveFolder } from './support/serve.ts';

const POLICY = { 'Content-Security-Policy': "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };
const ISOLATION = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

/** Asks for two threads, and runs only the skin's network. */
async function weigh(page: Page, library: string) {
  await page.goto(`${library}browser.js`);
  const made = await page.evaluate(
    async (mesh) => {
      const { createRigger }: typeof import('marrow-rig') = await import(location.href);
      const character = await createRigger({ threads: 2 }).open(mesh);
      const { report, skinWeights } = await character.reweight(
        (await character.rig({ method: 'geometric' })).joints,
      );
      return { backend: report.backend, weights: Array.from(skinWeights) };
    },
    { positions: FIGURE.positions, indices: FIGURE.indices },
  );
  return { ...made, workers: page.workers().length };
}

test('an isolated page gets threads and the same weights, and does without them if their script is missing', async ({
  page,
  context,
  sites,
  requests: _watched,
}) => {
  const { url, close } = await serveFolder('dist/lib', { headers: { ...POLICY, ...ISOLATION } });
  sites.push(url);
  const threaded = await weigh(page, url);
  await context.route('**/ort-wasm-simd-threaded.js', (route) => route.fulfill({ status: 404 }));
  const single = await weigh(page, url);
  await close();
  expect(threaded).toMatchObject({ backend: 'wasm', workers: 2 });
  expect(single).toEqual({ ...threaded, workers: 1 });
});
