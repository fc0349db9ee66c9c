import type { Vector } from 'marrow-rig';
import type { RigEditing } from '../actions/rig-editing.ts';
import { isTyping } from '../shell/shortcuts.ts';
import { type Editor, selectedJoint } from '../store/editor.ts';
import { isWithin, shortName } from '../store/hierarchy.ts';

export function bindJointsPanel(editor: Editor, rigEditing: RigEditing): void {
  const { byId, onChange, onClick, onKey, root } = editor.shell.dom;
  const name = onChange('joint-rename', ({ value }) => rigEditing.rename(value.trim()));
  const parent = onChange('joint-parent', ({ value }) => rigEditing.reparent(value));
  const coordinates = [...byId('joint-place').querySelectorAll('input')];
  const split = onClick('split-bone', () => rigEditing.split());
  const deleteChain = onClick('delete-chain', () => rigEditing.delete(true));
  onClick('add-joint', () => rigEditing.addChild());
  onClick('delete-joint', () => rigEditing.delete(false));
  onKey((event) => {
    if (event.key !== 'Delete' || editor.state.mode !== 'joints' || isTyping(event)) return false;
    rigEditing.delete(false);
    return true;
  });
  for (const [axis, input] of coordinates.entries()) {
    input.addEventListener('change', () => {
      const joint = selectedJoint(editor.state);
      if (joint && input.value)
        rigEditing.move(joint.name, joint.position.with(axis, input.valueAsNumber) as Vector);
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
    for (const [axis, input] of coordinates.entries())
      input.valueAsNumber = Number(joint.position[axis]?.toPrecision(4));
  });
}
