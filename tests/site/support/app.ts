import { readFile } from 'node:fs/promises';
import { expect, type Locator, type Page } from '@playwright/test';

export type Files = Record<string, string | Uint8Array>;

/** The page, as a user works it. */
export class App {
  readonly canvas: Locator;
  readonly joints: Locator;
  readonly progress: Locator;

  constructor(readonly page: Page) {
    this.canvas = page.locator('canvas');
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

  async choose(files: Files): Promise<void> {
    const list = Object.entries(files).map(([name, data]) => ({
      name,
      mimeType: '',
      buffer: Buffer.from(data),
    }));
    await this.page.locator('input[type=file]').first().setInputFiles(list);
  }

  /** Drags files or folders from the disk onto a corner of the window, through the browser's own input. */
  async drop(...paths: string[]): Promise<void> {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: paths, dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
      await session.send('Input.dispatchDragEvent', { type, x: 300, y: 20, data });
    }
  }

  async expectRigged(name: string): Promise<void> {
    await expect(
      this.page.getByRole('heading', { name }).or(this.page.getByRole('alert')).first(),
    ).toBeVisible();
    await expect(this.progress).toBeHidden();
    expect(await this.page.getByRole('alert').allTextContents()).toEqual([]);
  }

  async download(): Promise<{ name: string; glb: Uint8Array }> {
    const [download] = await Promise.all([
      this.page.waitForEvent('download'),
      this.button('Download').click(),
    ]);
    return { name: download.suggestedFilename(), glb: new Uint8Array(await readFile(await download.path())) };
  }
}
