import type { CallOptions, Character } from 'marrow-rig';
import type { Editor } from './editor.ts';
import type { Work } from './state/work.ts';
import { byId } from './ui/dom.ts';
import { messageOf } from './ui/messages.ts';
import { Studio } from './view/studio.ts';
import { Viewer } from './view/viewer.ts';

let studio: Studio | undefined;
let failure: unknown;

/** Lights the studio, which is slow, ahead of the first model. */
export function warmUp(): void {
  try {
    if (failure === undefined) studio ??= new Studio(byId('canvas'));
  } catch (error) {
    failure = error;
  }
}

/** The 3D view. When it cannot draw it says why, and the rest of the page works. */
export class Preview {
  readonly viewer: Viewer | undefined;

  constructor(editor: Editor) {
    warmUp();
    this.viewer = studio && new Viewer(studio, editor);
    byId('recentre').addEventListener('click', () => this.viewer?.recentre());
  }

  /** Shows the character as it would be exported. If this rejects, the view is unchanged. */
  async show(character: Character, work: Work, options: CallOptions): Promise<void> {
    const excuse = byId('no-preview');
    const glb = this.viewer && (await character.export({ clips: [], ...options }));
    options.signal?.throwIfAborted();
    try {
      if (!glb) throw failure;
      await this.viewer?.show(glb, character, work, options.signal);
      excuse.hidden = true;
    } catch (error) {
      options.signal?.throwIfAborted();
      this.viewer?.clear();
      excuse.textContent = `The model is rigged and ready to download, but it cannot be shown. ${messageOf(error)}`;
      excuse.hidden = false;
    }
  }
}
