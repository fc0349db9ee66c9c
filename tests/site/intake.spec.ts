import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { zipSync } from 'fflate';
import { figureObj, PNG } from '../web/support/figure.ts';
import type { App, Files } from './support/app.ts';
import { figureGltf } from './support/figure.ts';
import { expect, test } from './support/fixtures.ts';
import { readRigged } from './support/glb.ts';

test.use({ webgl: false, networks: false });

const NESTED = { ...(await figureGltf('textures/skin.png')), 'textures/skin.png': PNG };

async function writeFolder(folder: string, files: Files): Promise<string> {
  for (const [name, data] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), data);
  }
  return folder;
}

async function expectTextured(app: App): Promise<void> {
  await app.expectRigged('figure.gltf');
  const { name, glb } = await app.download();
  expect(name).toBe('figure-rigged.glb');
  const images = (await readRigged(glb))
    .listTextures()
    .map((texture) => Uint8Array.from(texture.getImage() ?? []));
  expect(images).toEqual([PNG]);
}

test('several files', async ({ app }) => {
  await app.choose({
    'figure.mtl': 'newmtl skin\nKd 0 1 0\n',
    'figure.obj': figureObj('mtllib figure.mtl\nusemtl skin'),
  });
  await app.expectRigged('figure.obj');
  const root = await readRigged((await app.download()).glb);
  expect(root.listMaterials()[0]?.getBaseColorFactor()).toEqual([0, 1, 0, 1]);
});

test('a dropped folder of more entries than one read gives', async ({ app }, info) => {
  const notes = Object.fromEntries(Array.from({ length: 250 }, (_, index) => [`${index}.txt`, 'note']));
  await app.drop(await writeFolder(info.outputPath('hero'), { ...notes, ...NESTED }));
  await expectTextured(app);
});

test('a chosen folder', async ({ app, page }, info) => {
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    app.button('Choose a folder').click(),
  ]);
  await chooser.setFiles(await writeFolder(info.outputPath('hero'), NESTED));
  await expectTextured(app);
});

test('a zip', async ({ app }) => {
  const entries = Object.entries(NESTED).map(([name, data]) => [`hero/${name}`, Buffer.from(data)]);
  await app.choose({ 'hero.zip': zipSync(Object.fromEntries(entries)) });
  await expectTextured(app);
});

test('a texture named by URL is a warning, and is not fetched', async ({ app, page, site }) => {
  await app.choose(await figureGltf(new URL('/elsewhere/skin.png', site).href));
  await app.expectRigged('figure.gltf');
  await expect(page.getByRole('status').filter({ hasText: 'skin.png' })).toBeVisible();
});
