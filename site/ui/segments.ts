import { byId, find, fromTemplate } from './dom.ts';

/** Fills a fieldset with a row of radio buttons, from their labels by value. */
export function createSegments<Value extends string>(id: string, labels: Record<Value, string>) {
  const group = byId<HTMLFieldSetElement>(id);
  const radios = Object.entries<string>(labels).map(([value, label]) => {
    const segment = group.appendChild(fromTemplate('segment'));
    find(segment, 'span').textContent = label;
    return Object.assign(find<HTMLInputElement>(segment, 'input'), { name: id, value });
  });

  return {
    show(chosen: Value, onChoice: (value: Value) => void, isBarred = (_value: Value) => false): void {
      for (const radio of radios) {
        radio.checked = radio.value === chosen;
        radio.disabled = isBarred(radio.value as Value);
        radio.onchange = () => onChoice(radio.value as Value);
      }
    },
  };
}
