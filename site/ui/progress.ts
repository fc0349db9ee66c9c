import type { Stage } from 'marrow-rig';
import { byId } from './dom.ts';
import { announce } from './messages.ts';

type Step = Stage | 'view';

/** In the order they run. */
const STEPS: Record<Step, string> = {
  open: 'Reading the model',
  solid: 'Finding its volume',
  skeleton: 'Fitting the skeleton',
  skin: 'Painting weights',
  write: 'Writing the GLB',
  view: 'Preparing the view',
};

export function createProgress(onCancel: () => void) {
  const card = byId('progress');
  const bar = byId<HTMLProgressElement>('progress-bar');
  const order = Object.keys(STEPS);
  bar.max = order.length + 1;
  byId('cancel').addEventListener('click', () => {
    onCancel();
    announce('Cancelled.');
  });

  function reach(step: Step): void {
    bar.value = order.indexOf(step) + 1;
    byId('progress-stage').textContent = `${STEPS[step]}…`;
  }

  return {
    reach,
    start(title: string): void {
      byId('progress-name').textContent = title;
      reach('open');
      card.hidden = false;
      announce(`Rigging ${title}.`);
    },
    end(): void {
      card.hidden = true;
    },
  };
}
