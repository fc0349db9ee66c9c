import type { Naming, RigError } from 'marrow-rig';
import { type Dom, find, fromTemplate } from './dom.ts';

/** There is at most one message of each kind. A `warning` is about the displayed rig, a `note` about what was just done. */
type Kind = 'error' | 'warning' | 'note' | 'offer' | 'idea' | 'store';

export interface Action {
  label: string;
  run(): void;
}

const DISMISS: Action[] = [{ label: 'Dismiss', run() {} }];

// Not instanceof, as the welcome screen does not load the library.
const isRigError = (error: unknown): error is RigError => error instanceof Error && error.name === 'RigError';

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export class Messages {
  readonly #list: HTMLElement;
  readonly #status: HTMLElement;

  constructor(
    private readonly dom: Dom,
    private readonly onError: (error: Error) => void,
  ) {
    this.#list = dom.byId('messages');
    this.#status = dom.byId('status');
  }

  /** Names a library option or verb by the control that sets it. */
  readonly naming: Naming = (name) => {
    const control = this.dom.root.querySelector(`[data-name="${CSS.escape(name)}"]`);
    return `“${control?.ariaLabel ?? control?.textContent ?? name}”`;
  };

  readonly showError = (error: unknown): void => {
    const text = isRigError(error)
      ? [error.file, error.describe(this.naming)].filter(Boolean).join(': ')
      : messageOf(error);
    this.show('error', [text]);
    this.onError(error instanceof Error ? error : new Error(String(error)));
  };

  clear(kind: Kind): void {
    this.#list.querySelector(`.${kind}`)?.remove();
  }

  /** Those in `dismissed` stay away, and it gains the others when the user dismisses them. */
  showWarnings(warnings: string[], dismissed: Set<string>): void {
    const fresh = warnings.filter((warning) => !dismissed.has(warning));
    const run = () => {
      for (const warning of fresh) dismissed.add(warning);
    };
    this.show('warning', fresh, [{ label: 'Dismiss', run }]);
  }

  /** For screen readers only. */
  announce(text: string): void {
    this.#status.textContent = text;
  }

  /** Any of `actions` also closes the message. */
  show(kind: Kind, lines: string[], actions = DISMISS): void {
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
