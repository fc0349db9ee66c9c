import type { CallOptions, Character } from 'marrow-rig';
import { messageOf } from '../shell/messages.ts';
import type { Shell } from '../shell/shell.ts';
import type { Editor } from '../store/editor.ts';
import type { Work } from '../store/work.ts';
import { Viewer } from './viewer.ts';
import { Viewport } from './viewport.ts';

const viewports = new WeakMap<Shell, Viewport | Error>();

/** Sets up the lighting, which is slow, ahead of the first model. */
export function warmUp(shell: Shell): Viewport | Error {
  shell.signal.throwIfAborted();
  let viewport = viewports.get(shell);
  try {
    viewport ??= new Viewport(shell.dom.byId('canvas'), shell.signal);
  } catch (error) {
    viewport = new Error(messageOf(error));
  }
  viewports.set(shell, viewport);
  return viewport;
}

const LOST =
  'The browser has taken the 3D view away, as it does when graphics memory runs out. Your work is kept, and can still be downloaded.';

/** The 3D view. When it cannot draw it says why, and the rest of the page works. */
export class Preview {
  readonly viewer: Viewer | undefined;
  /** Why the model is not displayed. */
  #failure = '';

  constructor(private readonly editor: Editor) {
    const viewport = warmUp(editor.shell);
    this.viewer = viewport instanceof Viewport ? new Viewer(viewport, editor) : undefined;
    editor.shell.dom.onClick('recentre', () => this.viewer?.recentre());
    for (const event of ['webglcontextlost', 'webglcontextrestored'])
      editor.shell.dom.byId('canvas').addEventListener(event, () => this.#explain());
  }

  /** Shows the character as it would be exported. If this rejects, the view is unchanged. */
  async show(character: Character, work: Work, options: CallOptions): Promise<void> {
    options.signal?.throwIfAborted();
    if (this.viewer?.update(character, work)) return;
    const glb = this.viewer && (await character.export({ clips: [], numbered: true, ...options }));
    options.signal?.throwIfAborted();
    try {
      if (!glb) throw warmUp(this.editor.shell);
      await this.viewer?.show(glb, character, work, options.signal);
      this.#failure = '';
    } catch (error) {
      options.signal?.throwIfAborted();
      this.viewer?.clear();
      this.#failure = `The model is rigged and ready to download, but it cannot be shown. ${messageOf(error)}`;
    }
    this.#explain();
  }

  #explain(): void {
    const notice = this.editor.shell.dom.byId('no-preview');
    notice.textContent = this.viewer?.viewport.renderer.getContext().isContextLost() ? LOST : this.#failure;
    notice.hidden = notice.textContent === '';
  }
}
