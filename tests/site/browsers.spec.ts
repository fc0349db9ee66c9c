/** The main job in Firefox and WebKit, as Debian builds them. Playwright drives only its own builds of those. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { Builder, type WebDriver, type WebElement } from 'selenium-webdriver';
import { figureGlb } from './support/figure.ts';
import { expect, test } from './support/fixtures.ts';
import { jointsOf, readRigged } from './support/glb.ts';

const BROWSERS = {
  Firefox: {
    server: ['scripts/geckodriver.sh', '--binary=/usr/bin/firefox-esr'],
    capabilities: { browserName: 'firefox' },
  },
  WebKit: { server: ['WebKitWebDriver'], capabilities: { browserName: 'MiniBrowser' } },
};

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

async function withBrowser(
  { server, capabilities }: (typeof BROWSERS)['WebKit'],
  use: (driver: WebDriver) => Promise<void>,
) {
  const port = await freePort();
  const address = `http://127.0.0.1:${port}`;
  // A group of its own, so that the display and the browser end with it.
  const child = spawn('xvfb-run', ['-a', '-s', '-screen 0 1000x1100x24', ...server, `--port=${port}`], {
    detached: true,
    stdio: 'ignore',
  });
  try {
    await expect(() => fetch(`${address}/status`)).toPass();
    const driver = await new Builder()
      .disableEnvironmentOverrides()
      .usingServer(address)
      .withCapabilities(capabilities)
      .build();
    await use(driver).finally(() => driver.quit());
  } finally {
    process.kill(-Number(child.pid));
  }
}

for (const [name, browser] of Object.entries(BROWSERS)) {
  test(`${name} rigs a file with the networks, shows it walking, and downloads that`, async ({
    site,
  }, info) => {
    writeFileSync(info.outputPath('figure.glb'), await figureGlb());
    await withBrowser(browser, async (driver) => {
      await driver.manage().window().setRect({ width: 900, height: 1050 });
      await driver.get(site);
      /** The script gets the editor's elements by id. */
      const run = <Value>(script: string) =>
        driver.executeScript<Value>(
          `const byId = (id) => document.querySelector('marrow-rigger').shadowRoot?.getElementById(id); ${script}`,
        );
      const find = (id: string) => run<WebElement>(`return byId('${id}')`);
      await expect.poll(() => run('return Boolean(byId("files"))')).toBe(true);
      await (await find('files')).sendKeys(info.outputPath('figure.glb'));
      await expect.poll(() => run('return byId("download-holds").textContent')).toBe('With Walk');
      expect(await run('return byId("report-time").textContent')).toMatch(/ s, WASM$/);
      expect(await run('return byId("no-preview").textContent')).toBe('');

      await run('byId("options").showPopover()');
      const spare =
        'const menu = byId("options"); return menu.getBoundingClientRect().bottom - [...menu.children].findLast((row) => !row.hidden).getBoundingClientRect().bottom';
      expect(await run(spare)).toBeLessThan(20);
      expect(
        await run('return innerHeight - byId("options").getBoundingClientRect().bottom'),
      ).toBeGreaterThan(40);

      // As Safari sends them, with no `relatedTarget`.
      const veils = await run(`
        const drag = (id, type) => byId(id).dispatchEvent(Object.assign(new Event(type, { bubbles: true }), { x: 0, y: 0, dataTransfer: { types: ['Files'] } }));
        const steps = [['drop-model', 'dragenter'], ['drop-clip', 'dragenter'], ['drop-model', 'dragleave'], ['drop-clip', 'dragleave']];
        return steps.map((step) => (drag(...step), !byId('drop-veil').hidden));`);
      expect(veils).toEqual([true, true, true, false]);

      await run(`byId('options').hidePopover(); addEventListener('marrow-download', async (event) => {
        event.preventDefault();
        window.saved = [...new Uint8Array(await event.detail.file.arrayBuffer())];
      });`);
      await (await find('download')).click();
      await expect.poll(() => run('return Boolean(window.saved)')).toBe(true);
      const root = await readRigged(Uint8Array.from(await run<number[]>('return window.saved')));
      expect(root.listAnimations().map((clip) => clip.getName())).toEqual(['walk']);
      expect(jointsOf(root).LeftLeg?.[1]).toBeCloseTo(0.5, 0.7);
    });
  });
}
