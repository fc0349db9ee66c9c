import type { Editor } from '../editor.ts';
import type { Choose } from '../state/choosing.ts';
import type { Choices } from '../state/work.ts';
import { createSegments } from './segments.ts';

const NAMES: Record<NonNullable<Choices['names']>, string> = {
  mixamo: 'Mixamo',
  unreal: 'Unreal',
  vrm: 'VRM',
  godot: 'Godot',
  blender: 'Blender',
};

/** The panel beside Download. A change rigs again, so the view always shows what would be saved. */
export function bindRigOptions(editor: Editor, choose: Choose): void {
  const { byId, onChange } = editor.shell.dom;
  const names = onChange('names', ({ value }) => choose({ names: value as Choices['names'] }));
  names.append(...Object.entries(NAMES).map(([value, label]) => new Option(label, value)));
  const rest = createSegments(byId('rest'), { keep: 'As it is', t: 'T-pose', a: 'A-pose' }, (rest) =>
    choose({ rest }),
  );
  const fingers = onChange('fingers', ({ value }) =>
    choose({ fingers: value ? (Number(value) as Choices['fingers']) : undefined }),
  );
  const method = onChange('method', ({ value }) =>
    choose({ method: (value || undefined) as Choices['method'] }),
  );
  const twist = onChange('twist', ({ checked }) => choose({ twist: checked }));
  const upright = onChange('upright', ({ checked }) => choose({ upright: checked, height: undefined }));
  const height = onChange('height', (input) => {
    if (input.reportValidity())
      choose(input.value ? { upright: true, height: input.valueAsNumber } : { height: undefined });
  });

  editor.watch(['busy'], ({ busy, choices, rig }) => {
    if (busy) return;
    const isKept = choices.keepSkeleton === true;
    const isCreature = rig.report.body === 'creature';
    byId<HTMLFieldSetElement>('placement-options').disabled = isKept;
    byId<HTMLFieldSetElement>('humanoid-options').disabled = isKept || isCreature;
    byId('options-kept').hidden = !isKept;
    byId('options-creature').hidden = isKept || !isCreature;

    names.value = choices.names ?? 'mixamo';
    rest.show(choices.rest ?? 'keep');
    fingers.value = String(choices.fingers ?? '');
    method.value = choices.method ?? '';
    twist.checked = choices.twist === true;
    upright.checked = choices.upright === true;
    height.value = String(choices.height ?? '');
  });
}
