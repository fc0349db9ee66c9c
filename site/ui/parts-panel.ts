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

const TOOLS: Record<SelectTool, string> = { grow: 'Click', below: 'Below', add: 'Brush', subtract: 'Erase' };

function hintFor({ character, rig, placing, selection, selectTool }: EditorState): string {
  if (placing) return `Click ${pointsOf(placing.what)[placing.points.length]}.`;
  if (character.triangleCount === 0) return 'Splats have no surface to select.';
  if (isFilesRig(rig)) return 'To say what its parts are, first start over with a fresh rig.';
  if (selectTool === 'below') return 'Click where a foot meets the base, to select all that is lower.';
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
    const { selection, selectTool, placing, rig, character } = state;
    const joint = selectedJoint(state);
    const canSelect = character.triangleCount > 0 && !isFilesRig(rig);
    tools.show(selectTool, () => !canSelect);
    byId('parts-hint').textContent = hintFor(state);
    byId('select-size').hidden = selectTool === 'grow' || selectTool === 'below';
    byId<HTMLFieldSetElement>('part-kinds').disabled = clearButton.disabled = !selection;
    lessButton.hidden = selectTool !== 'grow';
    lessButton.disabled = !selection || !partEditing.canShrink;
    byId('rigid-on').textContent = joint ? shortName(joint.name) : 'its bone';
    for (const button of placers) button.ariaPressed = String(placing?.what === button.value);
  });
}
