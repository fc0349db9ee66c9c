import { type Dom, find, fromTemplate } from './dom.ts';

/** There is at most one notice of each kind. A `warning` is about the rig on show, a `note` about what was just done. */
type Kind = 'error' | 'warning' | 'note' | 'offer' | 'idea';

export interface Action {
  label: string;
  run(): void;
}

const DISMISS: Action[] = [{ label: 'Dismiss', run() {} }];

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export class Messages {
  readonly #list: HTMLElement;
  readonly #status: HTMLElement;

  constructor(
    { byId }: Dom,
    private readonly onError: (error: Error) => void,
  ) {
    this.#list = byId('messages');
    this.#status = byId('status');
  }

  readonly showError = (error: unknown): void => {
    this.showNotice('error', [messageOf(error)]);
    this.onError(error instanceof Error ? error : new Error(String(error)));
  };

  clear(kind: Kind): void {
    this.#list.querySelector(`.${kind}`)?.remove();
  }

  /** Warnings that were dismissed stay away until there is a new one. */
  showWarnings(warnings: string[], earlier: string[]): void {
    const isOpen = this.#list.querySelector('.warning') !== null;
    if (isOpen || warnings.some((warning) => !earlier.includes(warning)))
      this.showNotice('warning', warnings);
  }

  /** For screen readers only. */
  announce(text: string): void {
    this.#status.textContent = text;
  }

  /** Any of `actions` also closes the notice. */
  showNotice(kind: Kind, lines: string[], actions = DISMISS): void {
    this.clear(kind);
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
    this.#list.prepend(notice);
  }
}
