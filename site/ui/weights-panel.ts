import { type Brush, type BrushTool, type Editor, selectedJoint } from '../store/editor.ts';
import { shortName } from '../store/hierarchy.ts';
import { createSegments } from './segments.ts';
import { addSlider, asPercent } from './slider.ts';

const TOOLS: Record<BrushTool, string> = { add: 'Add', subtract: 'Remove', smooth: 'Smooth', pin: 'Pin' };

function hintFor(tool: BrushTool, joint: string | undefined): string {
  if (tool === 'smooth') return 'Brush over a crease to soften it.';
  if (joint === undefined) return 'Select a joint, then paint on the model.';
  if (tool === 'pin') return `Click a loose part to fix it to ${joint}.`;
  return `Paint what should ${tool === 'add' ? '' : 'not '}follow ${joint}.`;
}

export function addBrushSize(editor: Editor, parent: HTMLElement): void {
  const show = addSlider(parent, {
    label: 'Size',
    range: [0.01, 0.2, 0.01],
    format: asPercent,
    onInput: (radius) => editor.set({ brush: { ...editor.state.brush, radius } }),
  });
  editor.watch(['brush'], ({ brush }) => show(brush.radius));
}

export function bindWeightsPanel(editor: Editor): void {
  const { byId } = editor.shell.dom;
  const change = (changes: Partial<Brush>) => editor.set({ brush: { ...editor.state.brush, ...changes } });
  const tools = createSegments(byId('brush-tool'), TOOLS, (tool) => change({ tool }));
  const sliders = byId<HTMLFieldSetElement>('brush-sliders');
  addBrushSize(editor, sliders);
  const showStrength = addSlider(sliders, {
    label: 'Strength',
    range: [0.05, 1, 0.05],
    format: asPercent,
    onInput: (strength) => change({ strength }),
  });

  editor.watch(['rig', 'selected', 'brush'], (state) => {
    const { tool, strength } = state.brush;
    const joint = selectedJoint(state);
    tools.show(tool);
    showStrength(strength);
    sliders.disabled = tool === 'pin';
    byId('brush-hint').textContent = hintFor(tool, joint && shortName(joint.name));
  });
}
