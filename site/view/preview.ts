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

/** The 3D view. When it cannot draw it says why, and the rest of the page works. */
export class Preview {
  readonly viewer: Viewer | undefined;

  constructor(private readonly editor: Editor) {
    const studio = warmUp(editor.shell);
    this.viewer = studio instanceof Studio ? new Viewer(studio, editor) : undefined;
    editor.shell.dom.onClick('recentre', () => this.viewer?.recentre());
  }

  /** Shows the character as it would be exported. If this rejects, the view is unchanged. */
  async show(character: Character, work: Work, options: CallOptions): Promise<void> {
    const excuse = this.editor.shell.dom.byId('no-preview');
    const glb = this.viewer && (await character.export({ clips: [], ...options }));
    options.signal?.throwIfAborted();
    try {
      if (!glb) throw warmUp(this.editor.shell);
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
