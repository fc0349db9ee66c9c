import type { RigEditing } from '../actions/rig-editing.ts';
import { isTyping } from '../shell/shortcuts.ts';
import { type Editor, selectedJoint } from '../store/editor.ts';
import { isWithin, shortName } from '../store/hierarchy.ts';

export function bindJointsPanel(editor: Editor, rigEditing: RigEditing): void {
  const { byId, fill, onChange, onFirstClick, onKey, root } = editor.shell.dom;
  const name = onChange('joint-rename', ({ value }) => {
    if (value.trim()) rigEditing.rename(value.trim());
    else name.value = selectedJoint(editor.state)?.name ?? '';
  });
  const parent = onChange('joint-parent', ({ value }) => rigEditing.reparent(value));
  const coordinates = [...byId('joint-place').querySelectorAll('input')];
  const split = onFirstClick('split-bone', () => rigEditing.split());
  const deleteChain = onFirstClick('delete-chain', () => rigEditing.delete(true));
  onFirstClick('add-joint', () => rigEditing.addChild());
  onFirstClick('delete-joint', () => rigEditing.delete(false));
  onKey((event) => {
    if (!['Delete', 'Backspace'].includes(event.key) || editor.state.mode !== 'joints' || isTyping(event))
      return false;
    if (!event.repeat) rigEditing.delete(false);
    return true;
  });
  for (const [axis, input] of coordinates.entries()) {
    input.addEventListener('change', () => {
      const joint = selectedJoint(editor.state);
      if (joint && input.value) rigEditing.setCoordinate(joint.name, axis, input.valueAsNumber);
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
    fill(name, joint.name);
    parent.replaceChildren(...possible.map((each) => new Option(shortName(each.name), each.name)));
    parent.value = joints[joint.parent]?.name ?? '';
    parent.disabled = split.disabled = deleteChain.disabled = joint.parent < 0;
    for (const [axis, input] of coordinates.entries())
      fill(input, String(Number(joint.position[axis]?.toPrecision(4))));
  });
}
