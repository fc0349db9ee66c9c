import type { Page } from '@playwright/test';

/**
 * Presses Cancel, or drops a file, once the progress shows `step`. It acts inside the page, which no machine
 * is too fast or slow for.
 */
export async function interruptAt(
  page: Page,
  step: string,
  drop?: { name: string; bytes: Uint8Array<ArrayBuffer> },
): Promise<void> {
  await page.locator('#progress').evaluate(
    (card, [step, drop]) => {
      const observer = new MutationObserver(() => {
        if (!card.textContent.includes(step)) return;
        observer.disconnect();
        if (!drop) return card.querySelector('button')?.click();
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([drop.bytes], drop.name));
        card.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
      });
      observer.observe(card, { childList: true, subtree: true });
    },
    [step, drop] as const,
  );
}
