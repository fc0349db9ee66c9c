import { downloadName, includedMotions } from '../actions/download.ts';
import type { MotionEditing } from '../actions/motion-editing.ts';
import { find, fromTemplate } from '../shell/dom.ts';
import { type Editor, motionsOf } from '../store/editor.ts';
import { labelOf } from './motion-label.ts';
import { createSegments } from './segments.ts';

/** The Download button, and the menu beside it of what the file holds. */
export function bindDownload(editor: Editor, motionEditing: MotionEditing, download: () => void): void {
  const { byId, onClick } = editor.shell.dom;
  const button = onClick('download', download);
  // So that a click never saves a model that the user has not seen. The press itself may end some typing, and
  // the download then waits for that edit.
  editor.watch(['busy'], ({ busy }) => {
    button.disabled = busy && !button.matches(':active');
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
      box.addEventListener('change', () => motionEditing.include([motion], box.checked));
      boxes.set(motion.name, box);
    }
  });

  editor.watch(['builtIn', 'motions', 'included', 'downloadsPose', 'motion', 'source', 'mode'], (state) => {
    const included = includedMotions(state);
    const count = included.length;
    const [only] = count === 1 ? included : [];
    byId('download-holds').textContent = only ? `With ${labelOf(only)}` : `With ${count || 'no'} clips`;
    for (const [name, box] of boxes) box.checked = state.included.includes(name);
    savedPose.show(state.downloadsPose ? 'shown' : 'bind');
    byId('download-note').textContent =
      `${downloadName(state)} · ${count || 'no'} clip${count === 1 ? '' : 's'}`;
  });
}
