import type { PoseEditing } from '../actions/pose-editing.ts';
import type { RigEditing } from '../actions/rig-editing.ts';
import type { Editor } from '../store/editor.ts';
import { entryOf } from '../store/frames.ts';
import { addSlider, asPercent } from './slider.ts';

export function bindShapesPanel(editor: Editor, poseEditing: PoseEditing, rigEditing: RigEditing): void {
  const { byId, onChange, onClick } = editor.shell.dom;
  const correctives = onChange('correctives', ({ checked }) => rigEditing.setCorrectives(checked));
  editor.watch(['rig', 'busy'], ({ character, rig, busy }) => {
    // Splats have no morph targets.
    correctives.disabled = character.triangleCount === 0;
    if (!busy) correctives.checked = rig.correctives.length > 0;
  });

  const list = byId('shapes');
  const reset = onClick('reset-shapes', () => poseEditing.resetShapes());
  let sliders: { name: string; defaultWeight: number; show(weight: number): void }[] = [];
  editor.watch(['character'], ({ character: { shapes } }) => {
    list.replaceChildren();
    sliders = shapes.map(({ name, weight: defaultWeight }) => ({
      name,
      defaultWeight,
      show: addSlider(list, {
        label: name,
        range: [0, 1, 0.01],
        format: asPercent,
        onInput: (weight, gesture) => poseEditing.setShape(name, weight, gesture),
      }),
    }));
    byId('no-shapes').hidden = shapes.length > 0;
    reset.hidden = list.hidden = shapes.length === 0;
  });
  editor.watch(['mode', 'frame'], ({ mode, frame, pose }) => {
    if (mode !== 'shapes') return;
    for (const { name, defaultWeight, show } of sliders) show(entryOf(frame.shapes, name) ?? defaultWeight);
    reset.disabled = !pose.shapes;
  });
}
