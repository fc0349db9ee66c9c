/** An element that index.html is known to hold. */
export function find<T extends HTMLElement = HTMLElement>(root: ParentNode, selector: string): T {
  const element = root.querySelector<T>(selector);
  if (!element) throw new Error(`The page has no ${selector}.`);
  return element;
}

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return find<T>(document, `#${id}`);
}

export function fromTemplate(name: string): HTMLElement {
  return document.importNode(find(byId<HTMLTemplateElement>(`${name}-template`).content, '*'), true);
}

export function onClick(id: string, run: () => void): HTMLButtonElement {
  const button = byId<HTMLButtonElement>(id);
  button.addEventListener('click', () => run());
  return button;
}

export function onChange(id: string, run: (input: HTMLInputElement) => void): HTMLInputElement {
  const input = byId<HTMLInputElement>(id);
  input.addEventListener('change', () => run(input));
  return input;
}

/** Whether a key belongs to the text being typed, and so is no shortcut. */
export function isTyping({ target }: KeyboardEvent): boolean {
  return target instanceof HTMLInputElement && ['text', 'number'].includes(target.type);
}

/** Unlike `scrollIntoView`, this leaves the page alone: on a phone that would scroll the model away. */
export function reveal(row: HTMLElement, list: HTMLElement): void {
  const lowest = row.offsetTop + row.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(row.offsetTop, Math.max(lowest, list.scrollTop));
}
