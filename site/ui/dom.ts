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
