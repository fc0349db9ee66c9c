import { createDom, type Dom } from './dom.ts';
import type { RiggerEventDetails } from './events.ts';
import { Messages } from './messages.ts';
import { Tasks } from './tasks.ts';

/** What every part of one editor shares. A page may hold several editors. */
export class Shell {
  readonly dom: Dom;
  readonly messages: Messages;
  readonly tasks: Tasks;

  /** `signal` fires when the editor leaves the page. */
  constructor(
    root: ShadowRoot,
    readonly signal: AbortSignal,
  ) {
    this.dom = createDom(root, signal);
    this.messages = new Messages(this.dom, (error) => this.emit('marrow-error', { error }));
    this.tasks = new Tasks(this.dom, this.messages);
    signal.addEventListener('abort', () => this.tasks.cancel());
  }

  /** Whether unsaved work may be kept in the browser. */
  get autosaves(): boolean {
    return this.dom.root.host.hasAttribute('autosave');
  }

  /** Tells the host. Returns false if it prevented the default. */
  emit<Type extends keyof RiggerEventDetails>(type: Type, detail: RiggerEventDetails[Type]): boolean {
    const event = new CustomEvent(type, { detail, bubbles: true, composed: true, cancelable: true });
    return !this.signal.aborted && this.dom.root.host.dispatchEvent(event);
  }
}
