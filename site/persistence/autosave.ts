import type { Character } from 'marrow-rig';
import type { Editor } from '../store/editor.ts';
import { forgetUnsaved, storeUnsaved } from './indexed-db.ts';

/** Stores the work in the browser for as long as it differs from what was opened or downloaded. */
export function autosave(editor: Editor): void {
  const { messages } = editor.shell;
  /** Whose work is stored. Merely opening another model leaves it there. */
  let owner: Character | undefined;
  let writing = false;
  let hasWarned = false;

  async function write(): Promise<void> {
    const { character, files, work, saved } = editor.state;
    writing = true;
    try {
      if (work !== saved) {
        await storeUnsaved({ name: character.name, files, work });
        owner = character;
        editor.set({ stored: work });
      } else if (owner === character) {
        await forgetUnsaved('own');
      }
    } catch {
      if (work !== saved && !hasWarned) {
        messages.show('note', [
          'This browser would not store your work. Download it before you leave the page.',
        ]);
        hasWarned = true;
      }
    }
    writing = false;
    if (work !== editor.state.work || saved !== editor.state.saved) write();
  }

  editor.watch(['work', 'saved'], () => writing || write());
}
