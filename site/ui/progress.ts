import type { Progress, Stage } from 'marrow-rig';
import type { Dom } from './dom.ts';

/** In the order they run. */
const STEPS: Record<Stage, string> = {
  open: 'Reading the model',
  solid: 'Finding its volume',
  skeleton: 'Fitting the skeleton',
  skin: 'Painting weights',
  write: 'Writing the GLB',
};

export function createProgress({ byId }: Dom, onCancel: () => void) {
  const card = byId('progress');
  const stage = byId('progress-stage');
  const bar = byId<HTMLProgressElement>('progress-bar');
  const order = Object.keys(STEPS);
  bar.max = order.length + 1;
  byId('cancel').addEventListener('click', onCancel);

  return {
    start(title: string): void {
      byId('progress-name').textContent = title;
      stage.textContent = 'Working…';
      bar.value = 0.5;
      card.hidden = false;
    },
    reach({ stage: step }: Progress): void {
      bar.value = order.indexOf(step) + 1;
      stage.textContent = `${STEPS[step]}…`;
    },
    end(): void {
      card.hidden = true;
    },
  };
}
