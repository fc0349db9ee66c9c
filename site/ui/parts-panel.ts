import type { Part } from 'marrow-rig';
import { type PartEditing, pointsOf } from '../actions/part-editing.ts';
import {
  type Editor,
  type EditorState,
  type Placing,
  type SelectTool,
  selectedJoint,
} from '../store/editor.ts';
import { shortName } from '../store/hierarchy.ts';
import { isFilesRig } from '../store/work.ts';
import { createSegments } from './segments.ts';
import { addBrushSize } from './weights-panel.ts';

const TOOLS: Record<SelectTool, string> = {
  grow: 'Click',
  lasso: 'Lasso',
  below: 'Below',
  add: 'Brush',
  subtract: 'Erase',
};

function hintFor({ character, rig, placing, selection, selectTool }: EditorState): string {
  if (placing) {
    const [places, placed] = [pointsOf(placing.what), placing.points.length];
    return `Click ${places[placed]}: ${placed + 1} of ${places.length}.`;
  }
  if (character.triangleCount === 0) return 'Splats have no surface to select.';
  if (isFilesRig(rig)) return 'To say what its parts are, first start over with a fresh rig.';
  if (selectTool === 'below') return 'Click where a foot meets the base, to select all that is lower.';
  if (selectTool === 'lasso')
    return 'Draw round it, to select right through. Shift takes away, and Alt orbits.';
  if (selectTool !== 'grow')
    return `Brush over what should ${selectTool === 'add' ? '' : 'not '}be selected.`;
  return selection ? 'Say what it is, or click it again to take more.' : 'Click a part that moves wrongly.';
}

export function bindPartsPanel(editor: Editor, partEditing: PartEditing): void {
  const { byId, onClick, onKey } = editor.shell.dom;
  const tools = createSegments(byId('select-tool'), TOOLS, (selectTool) =>
    editor.set({ selectTool, placing: undefined }),
  );
  addBrushSize(editor, byId('select-size'));
  const clear = () => editor.set({ selection: undefined, placing: undefined });
  const clearButton = onClick('clear-selection', clear);
  const lessButton = onClick('select-less', () => partEditing.shrink());
  onKey(({ key }) => {
    const clears = key === 'Escape' && Boolean(editor.state.selection ?? editor.state.placing);
    if (clears) clear();
    return clears;
  });
  for (const button of byId('part-kinds').querySelectorAll('button'))
    button.addEventListener(
      'click',
      ({ detail }) => detail < 2 && partEditing.declare(button.value as Part['kind']),
    );
  const placers = [...byId('placers').querySelectorAll('button')];
  for (const button of placers) {
    button.addEventListener('click', () => {
      const what = button.value as Placing;
      editor.set({
        selection: undefined,
        placing: editor.state.placing?.what === what ? undefined : { what, points: [] },
      });
    });
  }

  editor.watch(['mode'], clear);
  editor.watch(['rig', 'selected', 'selection', 'selectTool', 'placing'], (state) => {
    const { selection, selectTool, placing, rig } = state;
    const joint = selectedJoint(state);
    tools.show(selectTool, () => !partEditing.canSelect);
    byId('parts-hint').textContent = hintFor(state);
    byId('select-size').hidden = selectTool !== 'add' && selectTool !== 'subtract';
    byId<HTMLFieldSetElement>('part-kinds').disabled = clearButton.disabled = !selection;
    lessButton.hidden = selectTool !== 'grow';
    lessButton.disabled = !selection || !partEditing.canShrink;
    byId('prop-kind').textContent = rig.report.body === 'creature' ? 'Load' : 'Prop';
    byId('parts-joint').textContent = joint
      ? `A limb, a prop or a rigid part goes with ${shortName(joint.name)}.`
      : 'To choose the limb, the hand or the bone, pick a joint above.';
    byId('rigid-on').textContent = joint ? shortName(joint.name) : 'its bone';
    for (const button of placers) button.ariaPressed = String(placing?.what === button.value);
  });
}
