import { downloadName, includedMotions } from '../actions/download.ts';
import type { Motions } from '../actions/motions.ts';
import { find, fromTemplate } from '../shell/dom.ts';
import { type Editor, motionsOf } from '../store/editor.ts';
import { labelOf } from './motion-label.ts';
import { createSegments } from './segments.ts';

/** The Download button, and the menu beside it of what the file holds. */
export function bindDownload(editor: Editor, motions: Motions, download: () => void): void {
  const { byId, onClick } = editor.shell.dom;
  const button = onClick('download', download);
  // So that a click never saves a model that the user has not seen.
  editor.watch(['busy'], ({ busy }) => {
    button.disabled = busy;
  });

  const savedPose = createSegments(
    byId('saved-pose'),
    { bind: 'Its bind pose', shown: 'The pose on show' },
    (value) => editor.set({ downloadsPose: value === 'shown' }),
  );
  let boxes = new Map<string, HTMLInputElement>();
  editor.watch(['builtIn', 'motions'], (state) => {
    const list = byId('included');
    list.replaceChildren();
    boxes = new Map();
    for (const motion of motionsOf(state)) {
      const row = list.appendChild(fromTemplate('check'));
      const box = find<HTMLInputElement>(row, 'input');
      find(row, 'span').textContent = labelOf(motion);
      box.addEventListener('change', () => motions.include(motion.name, box.checked));
      boxes.set(motion.name, box);
    }
  });

  editor.watch(['builtIn', 'motions', 'included', 'downloadsPose'], (state) => {
    const count = includedMotions(state).length;
    for (const [name, box] of boxes) box.checked = state.included.includes(name);
    savedPose.show(state.downloadsPose ? 'shown' : 'bind');
    byId('download-note').textContent =
      `${downloadName(state)} · ${count || 'no'} clip${count === 1 ? '' : 's'}`;
  });
}
