import { readFile } from 'node:fs/promises';
import { expect, type Locator, type Page } from '@playwright/test';

import type { Pixel } from './screen.ts';
import { drawnSurface, gapBetween, type Surface } from './surface.ts';

export type Files = Record<string, string | Uint8Array>;

/** The page, as a user works it. */
export class App {
  readonly canvas: Locator;
  readonly joints: Locator;
  readonly progress: Locator;

  constructor(readonly page: Page) {
    this.canvas = page.locator('#canvas');
    this.joints = page.getByRole('radiogroup', { name: 'Joints' }).getByRole('radio');
    this.progress = page.getByRole('progressbar');
  }

  button(name: string): Locator {
    return this.page.getByRole('button', { name }).first();
  }

  /** One of a row of choices, such as `Up` and `+y`. */
  segment(group: string, value: string): Locator {
    return this.page.getByRole('group', { name: group, exact: true }).locator(`[value="${value}"]`);
  }

  /** The latest entry of that name in the list of recent work. */
  recent(name: string): Locator {
    return this.page.locator('#recent .open').filter({ hasText: name }).first();
  }

  radio(name: string): Locator {
    return this.page.getByRole('radio', { name, exact: true });
  }

  /** `picker` is the id of a file input. */
  async choose(files: Files, picker = 'files'): Promise<void> {
    const list = Object.entries(files).map(([name, data]) => ({
      name,
      mimeType: '',
      buffer: Buffer.from(data),
    }));
    await this.page.locator(`#${picker}`).setInputFiles(list);
  }

  /** Drags files or folders from the disk onto the window, through the browser's own input. */
  async drop(path: string, at: Pixel = { x: 300, y: 20 }): Promise<void> {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: [path], dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
      await session.send('Input.dispatchDragEvent', { type, ...at, data });
    }
  }

  async expectRigged(name: string): Promise<void> {
    await expect(
      this.page.getByRole('heading', { name }).or(this.page.getByRole('alert')).first(),
    ).toBeVisible();
    await this.expectSettled();
  }

  async expectSettled(): Promise<void> {
    await expect(this.progress).toBeHidden();
    expect(await this.page.getByRole('alert').allTextContents()).toEqual([]);
  }

  /** Waits until the latest step of undo is `label`. */
  async expectDone(label: string): Promise<void> {
    const undo = this.page.getByTitle(`Undo: ${label}`);
    await expect(undo.or(this.page.getByRole('alert')).first()).toBeVisible();
    await this.expectSettled();
  }

  /** Waits until the view draws `surface`, to a tenth of a millimetre. */
  async expectDrawn(surface: ArrayLike<number>): Promise<void> {
    await expect.poll(async () => gapBetween(await drawnSurface(this.page), surface)).toBeLessThan(1e-4);
  }

  /** Waits until the view draws something else than `surface`, and returns it. */
  async expectMovedFrom(surface: ArrayLike<number>, by = 0.02): Promise<Surface> {
    await expect.poll(async () => gapBetween(await drawnSurface(this.page), surface)).toBeGreaterThan(by);
    return drawnSurface(this.page);
  }

  /** Adds rules to the editor's own, which a page's styles cannot reach. */
  async restyle(css: string): Promise<void> {
    await this.page.locator('marrow-rigger').evaluate(({ shadowRoot }, css) => {
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(css);
      shadowRoot?.adoptedStyleSheets.push(sheet);
    }, css);
  }

  async centreOf(element: Locator): Promise<Pixel> {
    const { x = 0, y = 0, width = 0, height = 0 } = (await element.boundingBox()) ?? {};
    return { x: x + width / 2, y: y + height / 2 };
  }

  async drag({ x, y }: Pixel, by: Pixel): Promise<void> {
    await this.page.mouse.move(x, y);
    await this.page.mouse.down();
    await this.page.mouse.move(x + by.x, y + by.y, { steps: 2 });
    await this.page.mouse.up();
  }

  async download(): Promise<{ name: string; glb: Uint8Array }> {
    const [download] = await Promise.all([
      this.page.waitForEvent('download'),
      this.button('Download').click(),
    ]);
    return { name: download.suggestedFilename(), glb: new Uint8Array(await readFile(await download.path())) };
  }
}
