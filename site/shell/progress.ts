import type { Progress, Stage } from 'marrow-rig';
import type { Dom } from './dom.ts';

/** In the order they run. Each of a job's calls counts its own fraction, so the bar counts these. */
const STEPS: Record<Exclude<Stage, 'fit'>, string> = {
  open: 'Reading the model',
  solid: 'Finding its volume',
  skeleton: 'Fitting the skeleton',
  skin: 'Painting weights',
  write: 'Writing the file',
};
const ORDER = Object.keys(STEPS);

export function createProgress({ byId }: Dom, onCancel: () => void) {
  const card = byId('progress');
  const picture = byId<HTMLCanvasElement>('progress-picture');
  byId('cancel').addEventListener('click', onCancel);

  function show(step: string, fraction: number): void {
    byId('progress-stage').textContent = `${step}…`;
    byId<HTMLProgressElement>('progress-bar').value = fraction;
  }

  return {
    show,
    showPicture(draw: (canvas: HTMLCanvasElement) => void): void {
      draw(picture);
      picture.hidden = card.hidden;
    },
    start(title: string): void {
      byId('progress-name').textContent = title;
      show('Working', 0.05);
      card.hidden = false;
    },
    reach({ stage, fraction }: Progress): void {
      if (stage === 'fit') show('Following the motion', fraction);
      else show(STEPS[stage], (ORDER.indexOf(stage) + 1) / (ORDER.length + 1));
    },
    end(): void {
      card.hidden = picture.hidden = true;
    },
  };
}
