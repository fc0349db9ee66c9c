import type { CallOptions, Character } from 'marrow-rig';
import type { Editor } from '../editor.ts';
import type { Shell } from '../shell.ts';
import type { Work } from '../state/work.ts';
import { messageOf } from '../ui/messages.ts';
import { Studio } from './studio.ts';
import { Viewer } from './viewer.ts';

const studios = new WeakMap<Shell, Studio | Error>();

/** Lights the studio, which is slow, ahead of the first model. */
export function warmUp(shell: Shell): Studio | Error {
  shell.signal.throwIfAborted();
  let studio = studios.get(shell);
  try {
    studio ??= new Studio(shell.dom.byId('canvas'), shell.signal);
  } catch (error) {
    studio = new Error(messageOf(error));
  }
  studios.set(shell, studio);
  return studio;
}

const LOST =
  'The browser has taken the 3D view away, as it does when graphics memory runs out. Your work is kept, and can still be downloaded.';

/** The 3D view. When it cannot draw it says why, and the rest of the page works. */
export class Preview {
  readonly viewer: Viewer | undefined;
  /** Why the model is not on show. */
  #excuse = '';

  constructor(private readonly editor: Editor) {
    const studio = warmUp(editor.shell);
    this.viewer = studio instanceof Studio ? new Viewer(studio, editor) : undefined;
    editor.shell.dom.onClick('recentre', () => this.viewer?.recentre());
    for (const event of ['webglcontextlost', 'webglcontextrestored'])
      editor.shell.dom.byId('canvas').addEventListener(event, () => this.#explain());
  }

  /** Shows the character as it would be exported. If this rejects, the view is unchanged. */
  async show(character: Character, work: Work, options: CallOptions): Promise<void> {
    const glb = this.viewer && (await character.export({ clips: [], ...options }));
    options.signal?.throwIfAborted();
    try {
      if (!glb) throw warmUp(this.editor.shell);
      await this.viewer?.show(glb, character, work, options.signal);
      this.#excuse = '';
    } catch (error) {
      options.signal?.throwIfAborted();
      this.viewer?.clear();
      this.#excuse = `The model is rigged and ready to download, but it cannot be shown. ${messageOf(error)}`;
    }
    this.#explain();
  }

  #explain(): void {
    const notice = this.editor.shell.dom.byId('no-preview');
    notice.textContent = this.viewer?.studio.renderer.getContext().isContextLost() ? LOST : this.#excuse;
    notice.hidden = notice.textContent === '';
  }
}
