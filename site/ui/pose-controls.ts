import { type Angles, type Editor, selectedAngles, selectedJoint, UNTURNED } from '../editor.ts';
import { AXIS_COLOURS } from '../palette.ts';
import { byId, find, fromTemplate } from './dom.ts';

export function bindPoseControls(editor: Editor): void {
  const fields = byId<HTMLFieldSetElement>('rotation');
  const resetJoint = byId<HTMLButtonElement>('reset-joint');
  const resetPose = byId<HTMLButtonElement>('reset-pose');
  fields.append(axisRow(editor, 0), axisRow(editor, 1), axisRow(editor, 2));
  resetJoint.addEventListener('click', () => editor.turnSelected(UNTURNED));
  resetPose.addEventListener('click', () => editor.set({ pose: new Map() }));

  editor.watch(['selected', 'pose'], (state) => {
    const joint = selectedJoint(state);
    byId('joint-name').textContent = joint?.name ?? 'Select a joint to turn it';
    fields.disabled = !joint;
    resetJoint.disabled = selectedAngles(state) === UNTURNED;
    resetPose.disabled = state.pose.size === 0;
  });
}

function axisRow(editor: Editor, axis: 0 | 1 | 2): HTMLElement {
  const row = fromTemplate('axis');
  const letter = 'XYZ'.charAt(axis);
  find(row, 'b').textContent = letter;
  row.style.setProperty('--colour', AXIS_COLOURS[axis]);

  for (const input of row.querySelectorAll('input')) {
    let typing = false;
    const refresh = () => {
      // Rewriting a half-typed number, such as a lone minus sign, would make it impossible to finish.
      if (!typing) input.valueAsNumber = Math.round(selectedAngles(editor.state)[axis]);
    };
    input.setAttribute('aria-label', `Rotate ${letter}, degrees`);
    input.addEventListener('input', () => {
      const angles: Angles = [...selectedAngles(editor.state)];
      angles[axis] = Math.max(Number(input.min), Math.min(Number(input.max), input.valueAsNumber || 0));
      typing = true;
      editor.turnSelected(angles);
      typing = false;
    });
    input.addEventListener('change', refresh);
    editor.watch(['selected', 'pose'], refresh);
  }
  return row;
}
