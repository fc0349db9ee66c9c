import type { Editor } from '../editor.ts';
import type { Correcting } from '../state/correcting.ts';
import { entryOf } from '../state/frames.ts';
import type { Posing } from '../state/posing.ts';
import { addSlider, asPercent } from './slider.ts';

export function bindShapesPanel(editor: Editor, posing: Posing, correcting: Correcting): void {
  const { byId, onChange, onClick } = editor.shell.dom;
  const correctives = onChange('correctives', ({ checked }) => correcting.setCorrectives(checked));
  editor.watch(['rig', 'busy'], ({ character, rig, busy }) => {
    // Splats have no morph targets.
    correctives.disabled = character.triangleCount === 0;
    if (!busy) correctives.checked = rig.correctives.length > 0;
  });

  const list = byId('shapes');
  const reset = onClick('reset-shapes', () => posing.resetShapes());
  let sliders: { name: string; usual: number; show(weight: number): void }[] = [];
  editor.watch(['character'], ({ character: { shapes } }) => {
    list.replaceChildren();
    sliders = shapes.map(({ name, weight: usual }) => ({
      name,
      usual,
      show: addSlider(list, {
        label: name,
        range: [0, 1, 0.01],
        format: asPercent,
        onInput: (weight, gesture) => posing.setShape(name, weight, gesture),
      }),
    }));
    byId('no-shapes').hidden = shapes.length > 0;
    reset.hidden = list.hidden = shapes.length === 0;
  });
  editor.watch(['mode', 'frame'], ({ mode, frame, pose }) => {
    if (mode !== 'shapes') return;
    for (const { name, usual, show } of sliders) show(entryOf(frame.shapes, name) ?? usual);
    reset.disabled = !pose.shapes;
  });
}
