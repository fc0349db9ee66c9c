import type { RigController } from '../actions/rig-controller.ts';
import { isTyping } from '../shell/shortcuts.ts';

export function bindUndo(controller: RigController): void {
  const { byId, onClick, onKey } = controller.editor.shell.dom;
  /** While points are being placed, Undo takes back the last of them. */
  function step(direction: -1 | 1): void {
    const { placing } = controller.editor.state;
    if (direction > 0 || !placing?.points.length) controller.step(direction);
    else controller.editor.set({ placing: { ...placing, points: placing.points.slice(0, -1) } });
  }
  for (const [id, direction] of [
    ['undo', -1],
    ['redo', 1],
  ] as const) {
    const button = onClick(id, () => step(direction));
    controller.editor.watch(['work', 'placing'], ({ placing }) => {
      const label =
        direction < 0 && placing?.points.length ? 'Place a point' : controller.editor.peek(direction)?.label;
      button.disabled = !label;
      button.title = label ? `${button.ariaLabel}: ${label}` : '';
    });
  }
  controller.editor.watch(['work', 'saved', 'stored'], ({ work, saved, stored }) => {
    const note = byId('unsaved');
    note.hidden = work === saved || !stored;
    note.textContent = stored === work ? 'Changes kept in this browser' : 'Keeping changes…';
  });
  onKey((event) => {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || !['z', 'y'].includes(key) || isTyping(event)) return false;
    step(key === 'y' || event.shiftKey ? 1 : -1);
    return true;
  });
}
