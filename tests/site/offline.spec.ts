import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { writeServiceWorker } from '../../bundling/offline.ts';
import { expect, test } from './support/fixtures.ts';
import { readRigged } from './support/glb.ts';
import { serveFolder } from './support/serve.ts';

test.use({ webgl: false });

const ISOLATION = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

test('the first view is small, and its policy refuses another host', async ({
  page,
  site,
  requests,
  sites,
}) => {
  await page.goto(site);
  await expect(page.getByRole('button', { name: 'ranger' })).toBeVisible();
  await page.waitForLoadState('networkidle');
  const sizes = requests.map(
    (url) => gzipSync(readFileSync(join('dist/site', url.slice(site.length) || 'index.html'))).length,
  );
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(1e6);

  // Another port is another host. It would answer, and the fixture would allow it.
  const other = await serveFolder('dist/site', { cors: true });
  sites.push(other.url);
  const refused = await page.evaluate((url) => {
    const breach = new Promise((done) =>
      addEventListener('securitypolicyviolation', (event) => done(event.effectiveDirective)),
    );
    return fetch(url).then(
      () => 'fetched',
      () => breach,
    );
  }, other.url);
  await other.close();
  expect(refused).toBe('connect-src');
});

test.describe(() => {
  test.use({ serviceWorkers: 'allow' });

  test('a new release replaces the old, and then rigs with no network', async ({
    visitor: app,
    page,
    sites,
    requests,
  }, info) => {
    const folder = info.outputPath('site');
    cpSync('dist/site', folder, { recursive: true });
    writeFileSync(join(folder, 'assets/old.txt'), 'old');
    await writeServiceWorker(folder);
    let server = await serveFolder(folder);
    sites.push(server.url);
    const kept = () =>
      page.evaluate(async () => {
        const releases = (await caches.keys()).map(async (name) =>
          (await (await caches.open(name)).keys()).map(({ url }) => url),
        );
        return Promise.all(releases);
      });

    await page.goto(server.url);
    await expect(page.getByText('Ready to work offline')).toBeVisible();
    expect(await kept()).toEqual([expect.arrayContaining([`${server.url}assets/old.txt`])]);

    rmSync(join(folder, 'assets/old.txt'));
    const html = join(folder, 'index.html');
    writeFileSync(html, readFileSync(html, 'utf8').replace('<title>', '<title>New '));
    await writeServiceWorker(folder);
    // The host also turns on what threads need, which the files that were kept came without.
    await server.close();
    server = await serveFolder(folder, { port: Number(new URL(server.url).port), headers: ISOLATION });
    await page.reload();
    await expect(page).toHaveTitle(/^New /);
    await expect.poll(kept).toEqual([expect.not.arrayContaining([`${server.url}assets/old.txt`])]);
    // One runtime, once: the new release took it from the old.
    expect(requests.filter((url) => /ort-wasm.*\.wasm$/.test(url))).toEqual([
      expect.not.stringContaining('jspi'),
    ]);
    const missing = readdirSync(join(folder, 'assets')).filter(
      (file) => !requests.includes(`${server.url}assets/${file}`),
    );
    expect(missing.sort()).toEqual([
      expect.stringMatching(/jspi.*\.js$/),
      expect.stringMatching(/jspi.*\.wasm$/),
    ]);

    await server.close();
    await page.goto(`${server.url}?from=bookmark`);
    await expect(page).toHaveTitle(/^New /);
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
    await app.button('robot').click();
    await app.expectRigged('robot.glb');
    await expect(page.getByText(/ s, WASM$/)).toBeVisible();
    await readRigged((await app.download()).glb);
    const evaluates = () => {
      try {
        return new Function('return true')();
      } catch {
        return false;
      }
    };
    // A timer, because the debugger's own code is exempt from the policy.
    expect(
      await page.workers()[0]?.evaluate(`new Promise((done) => setTimeout(() => done((${evaluates})())))`),
    ).toBe(false);
    rmSync(folder, { recursive: true });
  });
});
