import type { Quaternion as Rotation, Vector } from 'marrow-rig';
import { Euler, MathUtils, Quaternion } from 'three';
import type { PoseEditing } from '../actions/pose-editing.ts';
import { find, fromTemplate } from '../shell/dom.ts';
import { type Editor, selectedJoint } from '../store/editor.ts';
import { entryOf, IDENTITY } from '../store/frames.ts';
import { displayedPose } from '../store/poses.ts';
import { AXIS_COLOURS } from '../view/palette.ts';
import { gestureOf } from './slider.ts';

function rotationOf(degrees: Vector): Quaternion {
  return new Quaternion().setFromEuler(new Euler(...(degrees.map(MathUtils.degToRad) as Vector)));
}

function degreesOf(rotation: Rotation): Vector {
  const { x, y, z } = new Euler().setFromQuaternion(new Quaternion(...rotation));
  return [x, y, z].map(MathUtils.radToDeg) as Vector;
}

/** The selected joint's rotation, as XYZ Euler angles about its own bind axes. */
export function bindRotationSliders(editor: Editor, poseEditing: PoseEditing): void {
  const { byId } = editor.shell.dom;
  const inputs: { input: HTMLInputElement; axis: 0 | 1 | 2 }[] = [];
  let angles: Vector = [0, 0, 0];
  /** Rewriting a half-typed number, such as a lone minus sign, would make it impossible to finish. */
  let typedIn: HTMLInputElement | undefined;

  function refresh(): void {
    if (editor.state.mode !== 'pose') return;
    const name = selectedJoint(editor.state)?.name ?? '';
    const rotation = entryOf(displayedPose(editor.state).rotations, name) ?? IDENTITY;
    // Several sets of angles give one rotation. The user's own stay for as long as they are one of them.
    if (rotationOf(angles).angleTo(new Quaternion(...rotation).normalize()) > 0.002)
      angles = degreesOf(rotation);
    for (const { input, axis } of inputs)
      if (input !== typedIn) input.valueAsNumber = Math.round(angles[axis]);
  }

  for (const axis of [0, 1, 2] as const) {
    const row = byId('rotation').appendChild(fromTemplate('axis'));
    const letter = 'XYZ'.charAt(axis);
    find(row, 'b').textContent = letter;
    row.style.setProperty('--colour', AXIS_COLOURS[axis]);

    for (const input of row.querySelectorAll('input')) {
      const gesture = gestureOf(input, () => ({
        from: angles,
        rotate: poseEditing.rotate(selectedJoint(editor.state)?.name ?? ''),
      }));
      inputs.push({ input, axis });
      input.ariaLabel = `Rotate ${letter}, degrees`;
      input.addEventListener('input', () => {
        const { from, rotate } = gesture();
        angles = from.with(axis, MathUtils.clamp(input.valueAsNumber || 0, -180, 180)) as Vector;
        typedIn = input.type === 'number' ? input : undefined;
        rotate(rotationOf(angles).toArray());
      });
      input.addEventListener('blur', () => {
        typedIn = undefined;
        refresh();
      });
    }
  }
  editor.watch(['rig', 'mode', 'selected', 'pose', 'source', 'clip', 'time'], refresh);
}
