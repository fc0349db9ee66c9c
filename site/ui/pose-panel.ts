import type { KeyEditing } from '../actions/key-editing.ts';
import type { PoseEditing } from '../actions/pose-editing.ts';
import { draftOf, type Editor, selectedJoint } from '../store/editor.ts';
import { shortName } from '../store/hierarchy.ts';
import { displayedPose } from '../store/poses.ts';
import { bindRotationSliders } from './rotation-sliders.ts';

export function bindPosePanel(editor: Editor, poseEditing: PoseEditing, keyEditing: KeyEditing): void {
  const { byId, onChange, onClick } = editor.shell.dom;
  const resetJoint = onClick('reset-joint', () =>
    poseEditing.resetJoint(selectedJoint(editor.state)?.name ?? ''),
  );
  const resetPose = onClick('reset-pose', () => poseEditing.reset());
  onClick('flip', () => poseEditing.mirror());
  onClick('copy-left', () => poseEditing.mirror('left'));
  onClick('copy-right', () => poseEditing.mirror('right'));
  bindRotationSliders(editor, poseEditing);

  editor.watch(['rig', 'mode', 'selected', 'pose', 'source', 'clip', 'time'], (state) => {
    if (state.mode !== 'pose') return;
    const joint = selectedJoint(state);
    const isDriven = state.rig.twists.some((twist) => twist.joint === state.selected);
    const { rotations, offset } = displayedPose(state);
    byId('joint-name').textContent = joint
      ? shortName(joint.name) + (isDriven ? ' follows its limb' : '')
      : 'Drag a dot, or select a joint';
    byId<HTMLFieldSetElement>('rotation').disabled = !joint || isDriven;
    resetJoint.disabled = !joint || !Object.hasOwn(rotations, joint.name);
    resetPose.disabled = Object.keys(rotations).length === 0 && !offset;
  });

  const name = onChange('draft-name', ({ value }) => {
    keyEditing.rename(value.trim());
    name.value = draftOf(editor.state)?.name ?? '';
  });
  const loops = onChange('draft-loops', ({ checked }) => keyEditing.setLoops(checked));
  onClick('new-draft', () => keyEditing.open(undefined));
  editor.watch(['motions', 'draft'], (state) => {
    const draft = draftOf(state);
    byId('draft').hidden = !draft;
    byId('draft-hint').hidden = draft !== undefined;
    name.value = draft?.name ?? '';
    loops.checked = draft?.loops === true;
  });
}
