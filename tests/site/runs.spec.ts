import type { Page } from '@playwright/test';
import type { App } from './support/app.ts';
import { figureGlb } from './support/figure.ts';
import { expect, test } from './support/fixtures.ts';

test.use({ webgl: false });

const GLB = await figureGlb();

/** Acts inside the page as soon as the worker is at work, which no machine is too fast or slow for. */
async function interruptNextRun(page: Page, how: 'cancel' | 'drop third.glb'): Promise<void> {
  await page.evaluate(
    ([how, bytes]) => {
      const editor = document.querySelector('marrow-rigger')?.shadowRoot as ShadowRoot;
      const observer = new MutationObserver(() => {
        if (!editor.querySelector('#progress')?.textContent.includes('Finding its volume')) return;
        observer.disconnect();
        if (how === 'cancel') return editor.querySelector<HTMLElement>('#cancel')?.click();
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([bytes], 'third.glb'));
        editor.firstChild?.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
      });
      observer.observe(editor, { childList: true, subtree: true });
    },
    [how, new Uint8Array(GLB)] as const,
  );
}

async function expectOnOffer(app: App, stem: string): Promise<void> {
  await app.expectRigged(`${stem}.glb`);
  expect((await app.download()).name).toBe(`${stem}-rigged.glb`);
}

test.beforeEach(async ({ app }) => {
  await app.choose({ 'first.glb': GLB });
  await app.expectRigged('first.glb');
});

test('a broken file is named in an error, as text, and the character stays', async ({ app, page }) => {
  await app.choose({ '<img src=x>.glb': GLB.subarray(0, 500) });
  await expect(page.getByRole('alert')).toContainText('<img src=x>.glb');
  await page.getByRole('alert').getByRole('button', { name: 'Dismiss' }).click();
  await expectOnOffer(app, 'first');
});

test('a cancel keeps the character, which can still be rigged again', async ({ app, page }) => {
  await interruptNextRun(page, 'cancel');
  await app.choose({ 'second.glb': GLB });
  await expect(page.getByRole('status').filter({ hasText: 'Cancelled' })).toBeAttached();
  await expectOnOffer(app, 'first');

  await app.segment('Up', '-x').click();
  await expectOnOffer(app, 'first');
  await expect(app.segment('Up', '-x')).toBeChecked();
});

test('a drop during a run replaces it', async ({ app, page }) => {
  await interruptNextRun(page, 'drop third.glb');
  await app.choose({ 'second.glb': GLB });
  await expectOnOffer(app, 'third');
});
