import { byId, find, fromTemplate } from './dom.ts';

/** There is at most one notice of each kind. A `warning` is about the rig on show, a `note` about what was just done. */
type Kind = 'error' | 'warning' | 'note' | 'offer';

interface Action {
  label: string;
  run(): void;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function showError(error: unknown): void {
  showNotice('error', [messageOf(error)]);
}

export function clearMessages(kind: Kind): void {
  byId('messages').querySelector(`.${kind}`)?.remove();
}

/** Warnings that were dismissed stay away until there is a new one. */
export function showWarnings(warnings: string[], earlier: string[]): void {
  const isOpen = byId('messages').querySelector('.warning') !== null;
  if (isOpen || warnings.some((warning) => !earlier.includes(warning))) showNotice('warning', warnings);
}

/** For screen readers only. */
export function announce(text: string): void {
  byId('status').textContent = text;
}

/** Any of `actions` also closes the notice. */
export function showNotice(
  kind: Kind,
  lines: string[],
  actions: Action[] = [{ label: 'Dismiss', run() {} }],
) {
  clearMessages(kind);
  if (lines.length === 0) return;
  const notice = fromTemplate('message');
  notice.classList.add(kind);
  notice.setAttribute('role', kind === 'error' ? 'alert' : 'status');
  // A long list scrolls, which the keyboard can do only if it takes the focus.
  find(notice, 'ul').tabIndex = 0;
  for (const line of lines) find(notice, 'ul').appendChild(document.createElement('li')).textContent = line;
  for (const [index, { label, run }] of actions.entries()) {
    const button = notice.appendChild(document.createElement('button'));
    button.textContent = label;
    button.className = index === actions.length - 1 ? 'quiet' : 'primary';
    button.addEventListener('click', () => {
      notice.remove();
      run();
    });
  }
  byId('messages').prepend(notice);
}
