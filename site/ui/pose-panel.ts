import { draftOf, type Editor, selectedJoint } from '../editor.ts';
import { shortName } from '../state/hierarchy.ts';
import type { Keying } from '../state/keying.ts';
import { poseOnShow } from '../state/poses.ts';
import type { Posing } from '../state/posing.ts';
import { bindRotationSliders } from './rotation-sliders.ts';

export function bindPosePanel(editor: Editor, posing: Posing, keying: Keying): void {
  const { byId, onChange, onClick } = editor.shell.dom;
  const resetJoint = onClick('reset-joint', () => posing.resetJoint(selectedJoint(editor.state)?.name ?? ''));
  const resetPose = onClick('reset-pose', () => posing.reset());
  onClick('flip', () => posing.mirror());
  onClick('copy-left', () => posing.mirror('left'));
  onClick('copy-right', () => posing.mirror('right'));
  bindRotationSliders(editor, posing);

  editor.watch(['rig', 'mode', 'selected', 'pose', 'source', 'clip', 'time'], (state) => {
    if (state.mode !== 'pose') return;
    const joint = selectedJoint(state);
    const isDriven = state.rig.twists.some((twist) => twist.joint === state.selected);
    const { rotations, offset } = poseOnShow(state);
    byId('joint-name').textContent = joint
      ? shortName(joint.name) + (isDriven ? ' follows its limb' : '')
      : 'Drag a dot, or select a joint';
    byId<HTMLFieldSetElement>('rotation').disabled = !joint || isDriven;
    resetJoint.disabled = !joint || !Object.hasOwn(rotations, joint.name);
    resetPose.disabled = Object.keys(rotations).length === 0 && !offset;
  });

  const name = onChange('draft-name', ({ value }) => {
    keying.rename(value.trim());
    name.value = draftOf(editor.state)?.name ?? '';
  });
  const loops = onChange('draft-loops', ({ checked }) => keying.setLoops(checked));
  onClick('new-draft', () => keying.open(undefined));
  editor.watch(['motions', 'draft'], (state) => {
    const draft = draftOf(state);
    byId('draft').hidden = !draft;
    byId('draft-hint').hidden = draft !== undefined;
    name.value = draft?.name ?? '';
    loops.checked = draft?.loops === true;
  });
}
