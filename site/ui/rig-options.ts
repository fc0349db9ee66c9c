import { OPTIONS, type OptionSpec } from 'marrow-rig';
import type { Rerig } from '../actions/rerig.ts';
import { type Dom, find, fromTemplate } from '../shell/dom.ts';
import type { Editor } from '../store/editor.ts';
import type { Choices } from '../store/work.ts';
import { createSegments } from './segments.ts';

/** Choices whose labels have more characters than this in all get a drop-down list. */
const ROW_CHARACTERS = 24;

/** Fills `row` with the control that suits an option. Returns what shows a value on it. */
export function addControl(
  row: HTMLElement,
  name: string,
  option: OptionSpec,
  onChange: (value: unknown) => void,
  { fill }: Dom,
) {
  const { kind, label: ariaLabel, choices = [], labels = {}, range: [min, max] = [] } = option;
  const choose = (text: string) => onChange(choices.find((choice) => String(choice) === text));
  if (kind === 'switch') {
    const box = find<HTMLInputElement>(row, 'input');
    box.addEventListener('change', () => onChange(box.checked));
    return (value: unknown) => Object.assign(box, { checked: value });
  }
  if (kind === 'number') {
    const input = row.appendChild(document.createElement('input'));
    Object.assign(input, { type: 'number', min, max, step: 'any', placeholder: 'As it is', ariaLabel });
    input.addEventListener(
      'change',
      () => input.reportValidity() && onChange(input.value ? input.valueAsNumber : undefined),
    );
    return (value: unknown) => fill(input, String(value ?? ''));
  }
  if (Object.values(labels).join('').length <= ROW_CHARACTERS) {
    const group = row.appendChild(document.createElement('fieldset'));
    const segments = createSegments(
      Object.assign(group, { id: name, className: 'segments', ariaLabel }),
      labels,
      choose,
    );
    return (value: unknown) => segments.show(String(value));
  }
  const select = row.appendChild(Object.assign(document.createElement('select'), { ariaLabel }));
  select.append(...choices.map((choice) => new Option(labels[choice], String(choice))));
  select.addEventListener('change', () => choose(select.value));
  return (value: unknown) => Object.assign(select, { value });
}

/** A height needs `upright`, so each of the two sets the other. */
function withImplied(changes: Choices): Choices {
  if ('upright' in changes) return { ...changes, height: undefined };
  return changes.height === undefined ? changes : { ...changes, upright: true };
}

/** The Options menu, made from the library's table. A change rigs again, so the view shows what would be saved. */
export function bindRigOptions(editor: Editor, rerig: Rerig): void {
  const { byId } = editor.shell.dom;
  for (const [name, option] of Object.entries<OptionSpec>(OPTIONS)) {
    if (!option.menu) continue;
    const section = byId(`${option.menu}-options`);
    const row = section.insertBefore(
      fromTemplate(option.kind === 'switch' ? 'check' : 'field'),
      section.querySelector('.hint'),
    );
    const label = Object.assign(find(row, 'span'), { textContent: option.label });
    label.dataset.name = name;
    const show = addControl(
      row,
      name,
      option,
      (value) => rerig(withImplied({ [name]: value })),
      editor.shell.dom,
    );
    editor.watch(
      ['busy'],
      ({ busy, choices }) => busy || show(choices[name as keyof Choices] ?? option.default),
    );
  }

  editor.watch(['busy'], ({ busy, choices, rig }) => {
    if (busy) return;
    const isKept = choices.keepSkeleton === true;
    const isCreature = rig.report.body === 'creature';
    byId<HTMLFieldSetElement>('placement-options').disabled = isKept;
    byId<HTMLFieldSetElement>('humanoid-options').disabled = isKept || isCreature;
    byId('options-kept').hidden = !isKept;
    byId('options-creature').hidden = isKept || !isCreature;
  });
}
