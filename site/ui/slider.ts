import { find, fromTemplate } from '../shell/dom.ts';

/** Returns what gives the input's current gesture: one drag, or the keys pressed while it has the focus. */
export function gestureOf<Gesture>(input: HTMLElement, begin: () => Gesture): () => Gesture {
  let gesture: Gesture | undefined;
  const end = () => {
    gesture = undefined;
  };
  for (const type of ['pointerdown', 'pointerup', 'blur']) input.addEventListener(type, end);
  // An undo in between changes what the gesture began from.
  input.addEventListener('keydown', ({ ctrlKey, metaKey }) => (ctrlKey || metaKey) && end());
  return () => (gesture ??= begin());
}

interface SliderOptions {
  label: string;
  range: [min: number, max: number, step: number];
  format(value: number): string;
  onInput(value: number, gesture: object): void;
}

export const asPercent = (share: number) => `${Math.round(100 * share)}%`;

/** Adds a slider to `parent`, and returns what shows a value on it. */
export function addSlider(parent: HTMLElement, { label, range, format, onInput }: SliderOptions) {
  const row = parent.appendChild(fromTemplate('slider'));
  const input = find<HTMLInputElement>(row, 'input');
  const gesture = gestureOf(input, () => ({}));
  const [min, max, step] = range;
  find(row, 'span').textContent = label;
  Object.assign(input, { min, max, step, ariaLabel: label });
  input.addEventListener('input', () => onInput(input.valueAsNumber, gesture()));

  return (value: number): void => {
    input.valueAsNumber = value;
    find(row, 'output').textContent = input.ariaValueText = format(value);
  };
}
