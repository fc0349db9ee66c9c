import type { Dom } from '../shell/dom.ts';

/** Hangs the top bar's menus from its right end, wherever the host has put the editor. */
export function placeMenus({ byId }: Dom, signal: AbortSignal): void {
  const bar = byId('bar');
  function place(): void {
    const { bottom, right } = bar.getBoundingClientRect();
    bar.style.setProperty('--top', `${Math.max(0, bottom - 4)}px`);
    bar.style.setProperty('--right', `${Math.max(0, document.documentElement.clientWidth - right) + 12}px`);
  }
  const follow = () => bar.querySelector(':popover-open') && place();
  bar.addEventListener('beforetoggle', place, { capture: true });
  byId('scroller').addEventListener('scroll', follow);
  for (const type of ['scroll', 'resize']) addEventListener(type, follow, { signal, capture: true });
}
