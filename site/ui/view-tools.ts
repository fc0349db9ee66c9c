import { type Editor, type Shading, selectedJoint, shadingOf } from '../store/editor.ts';
import { shortName } from '../store/hierarchy.ts';
import { HEAT } from '../view/palette.ts';

/** The switches over the viewport, and the heat map's legend. */
export function bindViewTools(editor: Editor): void {
  const { byId } = editor.shell.dom;
  const skeleton = byId('skeleton');
  skeleton.addEventListener('click', () => editor.set({ skeleton: !editor.state.skeleton }));
  editor.watch(['skeleton'], (state) => skeleton.setAttribute('aria-pressed', String(state.skeleton)));
  editor.watch(['skeleton', 'rig'], ({ skeleton, rig }) => {
    byId('rings').hidden = !skeleton || rig.flaws.length + rig.cuts.length === 0;
  });

  const radios = byId('shading').querySelectorAll('input');
  // A click, not a change: choosing the shading already shown must also make it stick.
  for (const radio of radios)
    radio.addEventListener('click', () => editor.set({ shading: radio.value as Shading }));
  byId('legend-ramp').style.background = `linear-gradient(to right, ${HEAT.join()})`;

  editor.watch(['rig', 'mode', 'shading', 'selected', 'selection'], (state) => {
    const shading = shadingOf(state);
    const joint = selectedJoint(state);
    for (const radio of radios) radio.checked = radio.value === shading;
    byId('legend').hidden = shading !== 'weights' || state.selection !== undefined;
    byId('legend-title').textContent = joint
      ? `Weight of ${shortName(joint.name)}`
      : 'Select a joint to see its weights';
  });
}
