import type { Quaternion as Turn, Vector } from 'marrow-rig';
import { Euler, MathUtils, Quaternion } from 'three';
import { type Editor, selectedJoint } from '../editor.ts';
import { entryOf, UNTURNED } from '../state/frames.ts';
import { poseOnShow } from '../state/poses.ts';
import type { Posing } from '../state/posing.ts';
import { AXIS_COLOURS } from '../view/palette.ts';
import { find, fromTemplate } from './dom.ts';
import { gestureOf } from './slider.ts';

function turnOf(degrees: Vector): Quaternion {
  return new Quaternion().setFromEuler(new Euler(...(degrees.map(MathUtils.degToRad) as Vector)));
}

function degreesOf(turn: Turn): Vector {
  const { x, y, z } = new Euler().setFromQuaternion(new Quaternion(...turn));
  return [x, y, z].map(MathUtils.radToDeg) as Vector;
}

/** The selected joint's turn, as XYZ Euler angles about its own bind axes. */
export function bindRotationSliders(editor: Editor, posing: Posing): void {
  const { byId } = editor.shell.dom;
  const inputs: { input: HTMLInputElement; axis: 0 | 1 | 2 }[] = [];
  let angles: Vector = [0, 0, 0];
  /** Rewriting a half-typed number, such as a lone minus sign, would make it impossible to finish. */
  let typedIn: HTMLInputElement | undefined;

  function refresh(): void {
    if (editor.state.mode !== 'pose') return;
    const name = selectedJoint(editor.state)?.name ?? '';
    const turn = entryOf(poseOnShow(editor.state).rotations, name) ?? UNTURNED;
    // Several sets of angles give one turn. The user's own stay for as long as they are one of them.
    if (turnOf(angles).angleTo(new Quaternion(...turn).normalize()) > 0.002) angles = degreesOf(turn);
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
        turn: posing.turn(selectedJoint(editor.state)?.name ?? ''),
      }));
      inputs.push({ input, axis });
      input.ariaLabel = `Rotate ${letter}, degrees`;
      input.addEventListener('input', () => {
        const { from, turn } = gesture();
        angles = from.with(axis, MathUtils.clamp(input.valueAsNumber || 0, -180, 180)) as Vector;
        typedIn = input.type === 'number' ? input : undefined;
        turn(turnOf(angles).toArray());
      });
      input.addEventListener('blur', () => {
        typedIn = undefined;
        refresh();
      });
    }
  }
  editor.watch(['rig', 'mode', 'selected', 'pose', 'source', 'clip', 'time'], refresh);
}
