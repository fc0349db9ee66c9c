import { OPTIONS, type Reading, type Report } from 'marrow-rig';
import type { Rerig } from '../actions/rerig.ts';
import { find, fromTemplate } from '../shell/dom.ts';
import { drawSketch, sampleSurface } from '../view/sketch.ts';
import type { Viewer } from '../view/viewer.ts';

/** How a reading differs from the rig on show. */
function captionOf({ body, plan, up, front }: Reading, shown: Report): string {
  return [
    plan ? OPTIONS.plan.labels[plan] : body !== shown.body && OPTIONS.body.labels[body],
    up !== shown.up && `Up ${OPTIONS.up.labels[up]}`,
    front !== shown.front && `Front ${OPTIONS.front.labels[front]}`,
  ]
    .filter((part) => part !== false)
    .join(', ');
}

/** Where the rig is in doubt, the other readings as pictures. A click on one rigs again. */
export function bindReadings(viewer: Viewer, rerig: Rerig): void {
  const { byId } = viewer.editor.shell.dom;
  viewer.editor.watch(['rig'], ({ rig: { report, readings = [] } }) => {
    const isInDoubt = report.notices.some(({ code }) => code === 'LOW_CONFIDENCE');
    const others = isInDoubt ? readings.filter((reading) => captionOf(reading, report)) : [];
    const surface = others.length > 0 && viewer.model ? sampleSurface(viewer.model) : [];
    const buttons = others.map((reading) => {
      const { body, plan, up, front } = reading;
      const button = fromTemplate('reading');
      find(button, 'span').textContent = captionOf(reading, report);
      button.addEventListener('click', () => rerig({ body, plan, up, front, detail: undefined }));
      return button;
    });
    byId('readings').replaceChildren(...buttons);
    byId('doubt').hidden = buttons.length === 0;
    // A canvas has its colour only once it is in the page.
    for (const [index, canvas] of byId('readings').querySelectorAll('canvas').entries()) {
      if (others[index] && surface.length > 0) drawSketch(canvas, surface, others[index]);
    }
  });
}
