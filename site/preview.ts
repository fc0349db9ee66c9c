import type { Editor } from './editor.ts';
import type { Rigged } from './rigging.ts';
import { byId } from './ui/dom.ts';
import { messageOf } from './ui/messages.ts';
import type { Viewer } from './view/viewer.ts';

/** The 3D view, loaded on first use. When it cannot draw it says why, and the rest of the page works. */
export function createPreview(editor: Editor) {
  const excuse = byId('no-preview');
  let loading: Promise<Viewer> | undefined;
  let viewer: Viewer | undefined;
  byId('recentre').addEventListener('click', () => viewer?.recentre());

  function load(): Promise<Viewer> {
    loading ??= import('./view/viewer.ts').then(({ Viewer }) => new Viewer(byId('canvas'), editor));
    return loading;
  }

  return {
    /** Starts Three.js while the worker is still rigging. `show` reports any failure. */
    warmUp(): void {
      load().catch(() => {});
    },

    /** Rejects only when aborted, and then the view is unchanged. */
    async show(rigged: Rigged, signal: AbortSignal): Promise<void> {
      try {
        viewer = await load();
        await viewer.show(rigged, signal);
        excuse.hidden = true;
      } catch (error) {
        signal.throwIfAborted();
        viewer?.clear();
        excuse.textContent = `The model is rigged and ready to download, but it cannot be shown. ${messageOf(error)}`;
        excuse.hidden = false;
      }
    },
  };
}
