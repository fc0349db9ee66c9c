import { type LicenceName, type OutputOptions, PRESETS, type PresetName } from 'marrow-rig';
import { formatOf, type Measurement, stemOf } from '../actions/download.ts';
import type { Editor } from '../store/editor.ts';
import { describeSize, readBudget } from './budget-fields.ts';
import { createSegments } from './segments.ts';

const FORMATS = {
  fbx: { label: 'FBX', summary: 'The rig as it is here, with its textures inside the file.' },
  vrm: {
    label: 'VRM',
    summary: 'A VRM 1.0 avatar in a T-pose, with springs on any hair, ear and tail bones.',
  },
  ply: { label: 'Posed PLY', summary: 'The splats in the pose on show, with no rig, for any splat viewer.' },
};
const TARGETS = { ...PRESETS, ...FORMATS };
type Target = keyof typeof TARGETS;

/** Milliseconds, so that typing a number makes one file. */
const MEASURING_DELAY = 400;

const LICENCES: Record<LicenceName | 'address', string> = {
  personal: 'Only I may use it',
  cc0: 'CC0: no conditions',
  'cc-by': 'CC BY',
  'cc-by-sa': 'CC BY-SA',
  'cc-by-nd': 'CC BY-ND',
  'cc-by-nc': 'CC BY-NC',
  'cc-by-nc-sa': 'CC BY-NC-SA',
  'cc-by-nc-nd': 'CC BY-NC-ND',
  address: 'My own terms',
};

/** The presets and the other formats. Each reshapes a copy of the rig, so choosing one changes nothing here. */
export function bindExportMenu(
  editor: Editor,
  download: (output: OutputOptions) => void,
  measure: (measurement: Measurement) => void,
): void {
  const { byId, onChange } = editor.shell.dom;
  const field = (name: string) => byId<HTMLInputElement>(`vrm-${name}`);
  const [title, author, address] = [field('title'), field('author'), field('address')];
  const licence = onChange('vrm-licence', refresh);
  licence.append(...Object.entries(LICENCES).map(([value, label]) => new Option(label, value)));
  let target: Target = 'unity';
  const targets = createSegments<Target>(byId('targets'), undefined, (chosen) => {
    target = chosen;
    refresh();
  });

  function destination(): OutputOptions {
    if (target in PRESETS) return { for: target as PresetName };
    if (target !== 'vrm') return { format: target as keyof typeof FORMATS };
    return {
      format: 'vrm',
      title: title.value.trim() || undefined,
      author: author.value.trim() || undefined,
      licence: (licence.value === 'address' ? address.value : licence.value) as OutputOptions['licence'],
    };
  }

  const output = () => ({ ...destination(), ...readBudget(editor.shell.dom, formatOf(destination())) });

  const [menu, size] = [byId('contents'), byId('export-size')];
  let timer: ReturnType<typeof setTimeout> | undefined;
  function remeasure(): void {
    clearTimeout(timer);
    const fault = menu.querySelector<HTMLInputElement>('input:invalid')?.validationMessage;
    size.textContent = fault ?? 'Measuring…';
    timer = undefined;
    if (fault) return;
    const own = setTimeout(
      () =>
        measure({
          output: () => (menu.matches(':popover-open') ? output() : undefined),
          onMeasured(measured) {
            if (own === timer) size.textContent = measured ? describeSize(measured) : '';
          },
        }),
      MEASURING_DELAY,
    );
    timer = own;
  }
  for (const type of ['toggle', 'input']) menu.addEventListener(type, remeasure);

  function refresh(): void {
    const { character, rig, busy } = editor.state;
    const isSplats = character.triangleCount === 0;
    const offered = (Object.keys(TARGETS) as Target[]).filter((each) => (each === 'ply') === isSplats);
    if (!offered.includes(target)) target = offered[0] ?? target;
    const isDisabled = target === 'vrm' && rig.report.body !== 'humanoid';
    targets.list(offered.map((each) => [each, TARGETS[each].label.replace(' Engine', '')]));
    targets.show(target);
    byId('target-summary').textContent = isDisabled
      ? 'A VRM must be a humanoid, and this was rigged as a creature.'
      : target in PRESETS && rig.report.body === 'creature'
        ? `${formatOf(output()).toUpperCase()} for ${TARGETS[target].label}, with the creature's own bones and pose.`
        : TARGETS[target].summary;
    const fields = byId<HTMLFieldSetElement>('vrm-fields');
    fields.hidden = fields.disabled = target !== 'vrm' || isDisabled;
    byId('vrm-address-row').hidden = licence.value !== 'address';
    address.disabled = licence.value !== 'address';
    const button = byId<HTMLButtonElement>('export');
    button.textContent = `Export ${formatOf(output()).toUpperCase()}`;
    button.disabled = busy || isDisabled;
  }

  byId('export-form').addEventListener('submit', (event) => {
    event.preventDefault();
    // The menu would cover the progress and any warnings.
    menu.hidePopover();
    download(output());
  });
  editor.watch(['character', 'rig', 'busy'], refresh);
  editor.watch(['character'], ({ character }) =>
    Object.assign(title, { value: '', placeholder: stemOf(character) }),
  );
}
