import type { Vector } from 'marrow-rig';
import { type Editor, selectedJoint } from '../editor.ts';
import type { Correcting } from '../state/correcting.ts';
import { isWithin, shortName } from '../state/hierarchy.ts';
import { isTyping } from './shortcuts.ts';

export function bindJointsPanel(editor: Editor, correcting: Correcting): void {
  const { byId, onChange, onClick, onKey, root } = editor.shell.dom;
  const name = onChange('joint-rename', ({ value }) => correcting.rename(value.trim()));
  const parent = onChange('joint-parent', ({ value }) => correcting.reparent(value));
  const place = [...byId('joint-place').querySelectorAll('input')];
  const split = onClick('split-bone', () => correcting.split());
  const deleteChain = onClick('delete-chain', () => correcting.delete(true));
  onClick('add-joint', () => correcting.addChild());
  onClick('delete-joint', () => correcting.delete(false));
  onKey((event) => {
    if (event.key !== 'Delete' || editor.state.mode !== 'joints' || isTyping(event)) return false;
    correcting.delete(false);
    return true;
  });
  for (const [axis, input] of place.entries()) {
    input.addEventListener('change', () => {
      const joint = selectedJoint(editor.state);
      if (joint && input.value)
        correcting.move(joint.name, joint.position.with(axis, input.valueAsNumber) as Vector);
    });
  }

  // When an edit fails, the fields go back to the rig as it is.
  editor.watch(['rig', 'mode', 'selected', 'busy'], (state) => {
    if (state.mode !== 'joints') return;
    const { joints } = state.rig;
    const joint = selectedJoint(state);
    byId('joint-fields').hidden = !joint;
    byId('joints-hint').hidden = joint !== undefined;
    if (!joint || (state.busy && root.activeElement?.closest('#joint-fields'))) return;
    const possible = joints.filter((_, index) => !isWithin(joints, index, state.selected ?? -1));
    name.value = joint.name;
    parent.replaceChildren(...possible.map((each) => new Option(shortName(each.name), each.name)));
    parent.value = joints[joint.parent]?.name ?? '';
    parent.disabled = split.disabled = deleteChain.disabled = joint.parent < 0;
    for (const [axis, input] of place.entries())
      input.valueAsNumber = Number(joint.position[axis]?.toPrecision(4));
  });
}
