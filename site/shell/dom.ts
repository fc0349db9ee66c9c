import markup from './editor.html?raw';
import { listenForShortcuts } from './shortcuts.ts';
import css from './styles/index.css?inline';

const template = Object.assign(document.createElement('template'), { innerHTML: markup });
// A constructed sheet needs no 'unsafe-inline' in the host's policy.
const styles = new CSSStyleSheet();
styles.replaceSync(css);

/** An element that editor.html is known to hold. */
export function find<T extends Element = HTMLElement>(root: ParentNode, selector: string): T {
  const element = root.querySelector<T>(selector);
  if (!element) throw new Error(`The editor has no ${selector}.`);
  return element;
}

export function fromTemplate(name: string): HTMLElement {
  const { content } = find<HTMLTemplateElement>(template.content, `#${name}-template`);
  return document.importNode(find(content, '*'), true);
}

/** Fills `root` with one editor's elements, until `signal` fires. */
export function createDom(root: ShadowRoot, signal: AbortSignal) {
  const frame = document.importNode(find(template.content, '#frame'), true);
  root.adoptedStyleSheets = [styles];
  root.append(frame);
  signal.addEventListener('abort', () => frame.remove());

  // Not from the root: a job may end after the editor has left it.
  const byId = <T extends HTMLElement = HTMLElement>(id: string) =>
    (id === frame.id ? frame : find(frame, `#${id}`)) as T;

  let typedIn: EventTarget | null = null;
  for (const type of ['input', 'change', 'focusout']) {
    const note = ({ target }: Event) => {
      typedIn = type === 'input' ? target : null;
    };
    frame.addEventListener(type, note, { capture: true });
  }

  return {
    root,
    byId,
    onKey: listenForShortcuts(frame, signal),
    onClick(id: string, run: () => void): HTMLButtonElement {
      const button = byId<HTMLButtonElement>(id);
      button.addEventListener('click', () => run());
      return button;
    },
    /** For what must not happen twice by a double click. */
    onFirstClick(id: string, run: () => void): HTMLButtonElement {
      const button = byId<HTMLButtonElement>(id);
      button.addEventListener('click', ({ detail }) => detail < 2 && run());
      return button;
    },
    /** Shows a value in a field, unless the user is part of the way through typing another. */
    fill(input: HTMLInputElement, value: string): void {
      if (input !== typedIn) input.value = value;
    },
    onChange(id: string, run: (input: HTMLInputElement) => void): HTMLInputElement {
      const input = byId<HTMLInputElement>(id);
      input.addEventListener('change', () => run(input));
      return input;
    },
  };
}

export type Dom = ReturnType<typeof createDom>;

/** Unlike `scrollIntoView`, this leaves the page alone: on a phone that would scroll the model away. */
export function reveal(row: HTMLElement, list: HTMLElement): void {
  const lowest = row.offsetTop + row.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(row.offsetTop, Math.max(lowest, list.scrollTop));
}
