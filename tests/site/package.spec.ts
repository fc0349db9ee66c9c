/** The packed package: its command, its types, and each example built against it. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { build } from 'vite';
import { figureObj } from '../web/support/figure.ts';
import { figureGlb, POSITIONS } from './support/figure.ts';
import { expect } from './support/fixtures.ts';
import { readRigged } from './support/glb.ts';
import { test as base, run } from './support/installed.ts';
import { riggedFigure } from './support/rigged.ts';
import { serveFolder } from './support/serve.ts';
import { drawnSurface, gapBetween } from './support/surface.ts';

const CONSUMER = `import { createRigger, type Rig } from 'marrow-rig';
import type { MarrowRigger } from 'marrow-rig/element';
const rig: Rig = (await createRigger().rig('a.obj', { method: 'geometric' })).rig;
// @ts-expect-error: the types are real
rig.influences = 5;
// @ts-expect-error: so are those of the events
export const listen = (editor: MarrowRigger) => editor.addEventListener('marrow-rig', ({ detail }) => detail.rig.bones);
console.log(String(rig.joints.length > 0));
`;

const test = base.extend<{ visit(example: string): Promise<void> }>({
  async visit({ installed, page, sites, visitor: _watched }, use) {
    let close = async () => {};
    await use(async (example) => {
      const root = example === 'plain' ? installed : join(installed, example);
      cpSync(join('examples', example), root, {
        recursive: true,
        filter: (path) => !/node_modules|package/.test(path),
      });
      if (example !== 'plain')
        await build({ root, logLevel: 'error', build: { minify: false, reportCompressedSize: false } });
      // A worker obeys only a policy that comes as a header, so the example's own is sent as one too.
      const policy = /Policy" content="(.*)"/.exec(readFileSync(join(root, 'index.html'), 'utf8'))?.[1];
      expect(policy).toMatch(/script-src 'self' 'wasm-unsafe-eval'(;|$)/);
      const headers = { 'Content-Security-Policy': policy };
      const server = await serveFolder(example === 'plain' ? root : join(root, 'dist'), { headers });
      close = server.close;
      sites.push(server.url);
      await page.goto(server.url);
    });
    await close();
  },
});

test('the command, the typed library and the page work', async ({ installed }) => {
  writeFileSync(join(installed, 'a.obj'), figureObj());
  const printed = run(installed, 'npx', '--no-install', 'marrow', 'rig', 'a.obj', '-o', 'a.glb', '--json');
  expect(JSON.parse(printed).backend).toBe('wasm');
  await readRigged(new Uint8Array(readFileSync(join(installed, 'a.glb'))));

  writeFileSync(join(installed, 'consumer.ts'), CONSUMER);
  run(installed, resolve('node_modules/.bin/tsc'), '--strict', '--module', 'nodenext', 'consumer.ts');
  expect(run(installed, process.execPath, 'consumer.js')).toBe('true');

  const servers: ReturnType<typeof spawn>[] = [];
  async function serve(): Promise<string> {
    const server = spawn(process.execPath, [join(installed, 'node_modules/.bin/marrow'), 'serve']);
    servers.push(server);
    const [line] = await Promise.race([once(server.stdout, 'data'), once(server.stderr, 'data')]);
    expect(String(line)).toContain('http:');
    return /http:\S+/.exec(String(line))?.[0] ?? '';
  }
  try {
    const address = await serve();
    expect(await (await fetch(address)).text()).toContain('<marrow-rigger');
    const licences = await (await fetch(`${address}licences.md`)).text();
    for (const name of ['three', 'onnxruntime-web', 'draco3dgltf', 'Eigen', 'Basis', '@fontsource'])
      expect(licences).toContain(`## ${name}`);
    // The package leaves these to the library's folder.
    const binaries = readdirSync('dist/site/assets').filter((file) => /\.(onnx|wasm)$/.test(file));
    for (const file of binaries) {
      const served = Buffer.from(await (await fetch(`${address}assets/${file}`)).arrayBuffer());
      expect(served.equals(readFileSync(join('dist/site/assets', file))), file).toBe(true);
    }
    expect((await fetch(`${address}..%2f..%2fpackage.json`)).status).toBe(404);
    expect(await serve()).not.toBe(address);
  } finally {
    for (const server of servers) server.kill();
  }
});

test('the package is under 60 MB, and no file is over the 25 MiB that some hosts allow', ({ installed }) => {
  const folder = join(installed, 'node_modules/marrow-rig');
  const sizes = readdirSync(folder, { recursive: true }).map(
    (file) => statSync(join(folder, String(file))).size,
  );
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(60e6);
  expect(Math.max(...sizes)).toBeLessThan(25 * 2 ** 20);
});

test('a Three.js editor under Vite cancels, rigs in place and plays', async ({
  visit,
  visitor,
  page,
  installed,
}) => {
  await visit('three');
  const status = page.getByRole('status');
  await visitor.choose({ 'figure.glb': await figureGlb() }, 'file');
  // From inside the page, while the worker is at work.
  await status.evaluate((line) => {
    const observer = new MutationObserver(() => {
      if (!line.textContent.includes('solid')) return;
      observer.disconnect();
      document.getElementById('cancel')?.click();
    });
    observer.observe(line, { childList: true });
  });
  const stopped = page.waitForEvent('worker').then((worker) => worker.waitForEvent('close'));
  await visitor.button('Rig').click();
  await expect(status).toContainText('cancelled');
  await stopped;
  expect(await drawnSurface(page)).toEqual([]);

  await visitor.button('Rig').click();
  await expect(status).toContainText('Rigged a humanoid');
  await visitor.expectDrawn(POSITIONS);
  await visitor.button('Play').click();
  await visitor.expectMovedFrom(await visitor.expectMovedFrom(POSITIONS, 0.1));
  expect(readdirSync(join(installed, 'three/dist/assets')).join()).toMatch(/jspi\S*\.wasm/);
});

test('Babylon.js skins its own mesh from typed arrays', async ({ visit, page }) => {
  await visit('babylon');
  await expect(page.getByRole('status')).toContainText('Rigged a quadruped');
  const surfaceAt = (time?: number) =>
    page.evaluate((time) => {
      const mesh: Mesh = Reflect.get(window, 'animal');
      mesh.getEngine().stopRenderLoop();
      if (time === undefined) mesh.skeleton?.returnToRest();
      else for (const playing of mesh.getScene().animatables) playing.goToFrame(time);
      mesh.skeleton?.prepare(true);
      return [false, true].map((skinned) => Array.from(mesh.getPositionData(skinned) ?? []));
    }, time);
  const [[bare = [], first = []], [, later = []], [, atRest = []]] = [
    await surfaceAt(0),
    await surfaceAt(0.4),
    await surfaceAt(),
  ];
  expect(gapBetween(atRest, bare)).toBeLessThan(1e-4);
  expect(gapBetween(first, later)).toBeGreaterThan(0.05);
  // It walks: no part flies off, and the lowest foot is on the floor.
  expect(gapBetween(later, bare)).toBeLessThan(0.4);
  expect(Math.min(...later.filter((_, at) => at % 3 === 1))).toBeCloseTo(0, 1);
});

test('with no bundler the element edits, tells its host, keeps to itself and cleans up', async ({
  visit,
  visitor: app,
  page,
}) => {
  await visit('plain');
  const [editor, news] = [page.locator('marrow-rigger'), page.locator('#news')];
  const hostSees = () =>
    page.evaluate(() => [
      document.styleSheets.length,
      document.querySelectorAll('[id]').length,
      getComputedStyle(document.body).margin,
    ]);
  await page.evaluate(() => {
    const keys: string[] = [];
    document.addEventListener('keydown', ({ key, defaultPrevented }) =>
      keys.push(defaultPrevented ? 'prevented' : key),
    );
    Object.assign(window, { keys });
    document.body.style.cssText = 'text-transform: uppercase';
  });

  await test.step('open() rejects or resolves, and events follow', async () => {
    const open = (name: string, data: Uint8Array) =>
      editor.evaluate(
        (element: HTMLElementTagNameMap['marrow-rigger'], file) =>
          element.open(file).then(
            ({ joints }) => joints.length,
            ({ code }) => code,
          ),
        { name, data },
      );
    expect(await open('cut.glb', (await riggedFigure()).slice(0, 300))).toBe('INVALID_FILE');
    await expect(news).toContainText('cut.glb');
    const joints = await open('figure.glb', await riggedFigure());
    await expect(news).toHaveText(`figure.glb has ${joints} joints.`);
    await app.radio('Joints').click();
    await app.radio('Head').check();
    await app.button('Add child').click();
    await expect(news).toHaveText(`figure.glb has ${joints + 1} joints.`);
    page.on('download', () => expect(false, 'The host prevented the download.').toBe(true));
    await app.button('Download').click();
    await expect(news).toContainText('received figure-rigged.glb');
  });

  await test.step('styles, ids, keys and storage stay apart', async () => {
    expect(await hostSees()).toEqual([0, 1, '8px']);
    await expect(app.button('Options')).toHaveCSS('text-transform', 'none');
    expect(await page.evaluate(() => indexedDB.databases())).toEqual([]);
    await page.getByRole('heading', { level: 1 }).click();
    await page.keyboard.press('Control+z');
    await app.expectDone('Add a joint');
    await app.canvas.focus();
    await page.keyboard.press('Control+z');
    await expect(app.button('Undo')).toBeDisabled();
    expect(await page.evaluate('keys')).toEqual(['Control', 'z', 'Control']);
    expect(
      (await new AxeBuilder({ page }).setLegacyMode().withTags('best-practice').analyze()).violations,
    ).toEqual([]);
  });

  await test.step('a second editor has its own state, and moving one keeps its model', async () => {
    const rigs = await editor.evaluate(async (first: HTMLElementTagNameMap['marrow-rigger']) => {
      const second = document.body.appendChild(document.createElement('marrow-rigger'));
      document.body.append(first);
      await new Promise((done) => setTimeout(done));
      const has = [first.rig !== undefined, second.rig !== undefined, (await first.export()).name];
      second.remove();
      return has;
    });
    expect(rigs).toEqual([true, false, 'figure-rigged.glb']);
  });

  await test.step('removing it ends its worker and its WebGL, and lets it be collected', async () => {
    await page.mouse.click(1, 1);
    const isLost = await page.evaluate(async () => {
      const element = document.querySelector('marrow-rigger');
      const canvas = element?.shadowRoot?.querySelector('canvas') as HTMLCanvasElement;
      // The scenes that these tests watch would hold it.
      Object.assign(window, { left: new WeakRef(canvas.parentElement as object) });
      Reflect.get(window, 'scenes').length = 0;
      element?.remove();
      await new Promise((done) => setTimeout(done));
      return canvas.getContext('webgl2')?.isContextLost();
    });
    expect(isLost).toBe(true);
    await expect.poll(() => page.workers().length).toBe(0);
    await expect
      .poll(() => page.requestGC().then(() => page.evaluate('left.deref() === undefined')), {
        timeout: 15_000,
      })
      .toBe(true);
  });
});
