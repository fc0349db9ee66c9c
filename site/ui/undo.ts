import type { Bench } from '../state/bench.ts';
import { isTyping } from './shortcuts.ts';

export function bindUndo(bench: Bench): void {
  const { byId, onClick, onKey } = bench.editor.shell.dom;
  for (const [id, direction] of [
    ['undo', -1],
    ['redo', 1],
  ] as const) {
    const button = onClick(id, () => bench.step(direction));
    bench.editor.watch(['work'], () => {
      const step = bench.editor.peek(direction);
      button.disabled = !step;
      button.title = step ? `${button.ariaLabel}: ${step.label}` : '';
    });
  }
  bench.editor.watch(['work', 'saved', 'stored'], ({ work, saved, stored }) => {
    const note = byId('unsaved');
    note.hidden = work === saved || !stored;
    note.textContent = stored === work ? 'Changes kept in this browser' : 'Keeping changes…';
  });
  onKey((event) => {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || !['z', 'y'].includes(key) || isTyping(event)) return false;
    bench.step(key === 'y' || event.shiftKey ? 1 : -1);
    return true;
  });
}
