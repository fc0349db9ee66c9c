import type { Choices, Choose, Rigged } from '../rigging.ts';
import { byId } from './dom.ts';
import { createSegments } from './segments.ts';

/** The panel beside Download. A change rigs again, so the view always shows what would be saved. */
export function createRigOptions(choose: Choose) {
  const names = createSegments('names', { mixamo: 'Mixamo', unreal: 'Unreal', vrm: 'VRM' });
  const rest = createSegments('rest', { keep: 'As it is', t: 'T-pose', a: 'A-pose' });
  const fingers = byId<HTMLSelectElement>('fingers');
  const twist = byId<HTMLInputElement>('twist');
  const upright = byId<HTMLInputElement>('upright');
  const height = byId<HTMLInputElement>('height');

  fingers.addEventListener('change', () =>
    choose({ fingers: fingers.value ? (Number(fingers.value) as Choices['fingers']) : undefined }),
  );
  twist.addEventListener('change', () => choose({ twist: twist.checked }));
  upright.addEventListener('change', () => choose({ upright: upright.checked, height: undefined }));
  height.addEventListener('change', () => {
    if (height.reportValidity())
      choose(height.value ? { upright: true, height: height.valueAsNumber } : { height: undefined });
  });

  return {
    show({ choices, rig }: Rigged): void {
      const isKept = choices.keepSkeleton === true;
      const isCreature = rig.report.body === 'creature';
      byId<HTMLFieldSetElement>('placement-options').disabled = isKept;
      byId<HTMLFieldSetElement>('humanoid-options').disabled = isKept || isCreature;
      byId('options-kept').hidden = !isKept;
      byId('options-creature').hidden = isKept || !isCreature;

      names.show(choices.names ?? 'mixamo', (names) => choose({ names }));
      rest.show(choices.rest ?? 'keep', (rest) => choose({ rest }));
      fingers.value = String(choices.fingers ?? '');
      twist.checked = choices.twist === true;
      upright.checked = choices.upright === true;
      height.value = String(choices.height ?? '');
    },
  };
}
