import type { Editor, OpenedModel } from '../store/editor.ts';
import { type Snapshot, storeRecent } from './recent.ts';

const FULL =
  'This browser’s store is full, so your latest work is not kept. Remove some recent work, or download this.';
const REFUSED = 'This browser would not store your work. Download it before you leave the page.';

/** Keeps each model in the list of recent work, from its first rig on. */
export function autosave(editor: Editor, onStored: () => void): void {
  /** A model may be replaced before its last change is written. */
  const waiting = new Map<OpenedModel['entry'], Snapshot>();
  let isWriting = false;
  let hasFailed = false;

  async function write(): Promise<void> {
    isWriting = true;
    for (const [entry, snapshot] of waiting) {
      waiting.delete(entry);
      try {
        await storeRecent(snapshot);
        hasFailed = false;
        if (entry === editor.state.entry) editor.set({ stored: snapshot.work });
        onStored();
      } catch (error) {
        if (!hasFailed)
          editor.shell.messages.show('store', [Object(error).name === 'QuotaExceededError' ? FULL : REFUSED]);
        hasFailed = true;
      }
    }
    isWriting = false;
  }

  editor.watch(
    ['work', 'thumbnail'],
    ({ entry, character: { name }, files, work, thumbnail, isResumed, saved }) => {
      const isUntouched = !isResumed && work === saved && !editor.peek(-1);
      waiting.set(entry, { entry, name, files, work, thumbnail, isUntouched });
      if (!isWriting) write();
    },
  );
}
