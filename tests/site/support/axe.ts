import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

/** The page, or a part of the editor, passes axe, and nothing in the editor sticks out sideways. */
export async function expectAccessible(page: Page, part?: string): Promise<void> {
  const axe = new AxeBuilder({ page }).setLegacyMode();
  const { violations } = await (part
    ? axe.include({ fromShadowDom: ['marrow-rigger', part] })
    : axe
  ).analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`))).toEqual([]);
  expect(await page.locator('#scroller').evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
}
