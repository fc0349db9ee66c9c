import { byId, find, fromTemplate } from './dom.ts';

type Kind = 'error' | 'warning';

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function showError(error: unknown): void {
  show('error', [messageOf(error)]);
}

export function showWarnings(warnings: string[]): void {
  show('warning', warnings);
}

export function clearMessages(kind: Kind): void {
  byId('messages').querySelector(`.${kind}`)?.remove();
}

/** For screen readers only. */
export function announce(text: string): void {
  byId('status').textContent = text;
}

function show(kind: Kind, lines: string[]): void {
  clearMessages(kind);
  if (lines.length === 0) return;
  const notice = fromTemplate('message');
  notice.classList.add(kind);
  notice.setAttribute('role', kind === 'error' ? 'alert' : 'status');
  for (const line of lines) find(notice, 'ul').appendChild(document.createElement('li')).textContent = line;
  find(notice, 'button').addEventListener('click', () => notice.remove());
  byId('messages').prepend(notice);
}
