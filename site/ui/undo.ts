import type { RigController } from '../actions/rig-controller.ts';
import { isTyping } from '../shell/shortcuts.ts';

export function bindUndo(controller: RigController): void {
  const { byId, onClick, onKey } = controller.editor.shell.dom;
  for (const [id, direction] of [
    ['undo', -1],
    ['redo', 1],
  ] as const) {
    const button = onClick(id, () => controller.step(direction));
    controller.editor.watch(['work'], () => {
      const step = controller.editor.peek(direction);
      button.disabled = !step;
      button.title = step ? `${button.ariaLabel}: ${step.label}` : '';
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
    controller.step(key === 'y' || event.shiftKey ? 1 : -1);
    return true;
  });
}
