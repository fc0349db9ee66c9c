/** Returns whether it took the key. */
type Shortcut = (event: KeyboardEvent) => boolean;

/** Whether a key belongs to the text being typed, and so is no shortcut. */
export function isTyping({ target }: KeyboardEvent): boolean {
  return target instanceof HTMLInputElement && ['text', 'search', 'number', 'url'].includes(target.type);
}

/**
 * Returns what adds a shortcut. Shortcuts work only while the user is in the editor, and the keys that it
 * uses do not reach the host's.
 */
export function listenForShortcuts(frame: HTMLElement, signal: AbortSignal): (shortcut: Shortcut) => void {
  const shortcuts: Shortcut[] = [];
  function offer(event: KeyboardEvent): void {
    if (shortcuts.some((shortcut) => shortcut(event))) event.preventDefault();
    if (event.defaultPrevented || isTyping(event)) event.stopPropagation();
  }
  frame.addEventListener('keydown', offer);

  // A button that is disabled or removed, as Undo is by its last use, drops the focus on the body.
  let wasLastUsed = false;
  const early = { signal, capture: true };
  for (const type of ['pointerdown', 'focusin']) {
    const note = (event: Event) => {
      wasLastUsed = event.composedPath().includes(frame);
    };
    addEventListener(type, note, early);
  }
  addEventListener(
    'keydown',
    (event) => wasLastUsed && event.target === document.body && offer(event),
    early,
  );
  return (shortcut) => shortcuts.push(shortcut);
}
