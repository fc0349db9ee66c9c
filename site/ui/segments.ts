import { find, fromTemplate } from '../shell/dom.ts';

/** A row of radio buttons. `labels` are by value. */
export function createSegments<Value extends string>(
  group: HTMLElement,
  labels: Record<Value, string> | undefined,
  onChoice: (value: Value) => void,
) {
  let listed = '';

  /** Leaves the buttons, and so the focus, alone when they are the same. */
  function list(entries: [value: string, label: string][]): void {
    if (listed === JSON.stringify(entries)) return;
    listed = JSON.stringify(entries);
    const segments = entries.map(([value, label]) => {
      const segment = fromTemplate('segment');
      find(segment, 'span').textContent = label;
      const radio = Object.assign(find<HTMLInputElement>(segment, 'input'), { name: group.id, value });
      radio.addEventListener('change', () => onChoice(value as Value));
      return segment;
    });
    group.replaceChildren(...segments);
  }

  if (labels) list(Object.entries(labels));
  return {
    list,
    show(chosen: Value, isDisabled = (_value: Value) => false): void {
      for (const radio of group.querySelectorAll('input')) {
        radio.checked = radio.value === chosen;
        radio.disabled = isDisabled(radio.value as Value);
      }
    },
  };
}
