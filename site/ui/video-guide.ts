import type { Picture, Rig } from 'marrow-rig';
import { stemOf } from '../actions/download.ts';
import type { MotionFitting } from '../actions/motion-fitting.ts';
import type { RigController } from '../actions/rig-controller.ts';
import { sentencesOf } from '../actions/sentences.ts';
import { posesIn } from '../actions/sort-files.ts';
import { find, fromTemplate } from '../shell/dom.ts';
import { saveFile } from '../shell/save-file.ts';
import { pickFiles } from './file-input.ts';

/** The sheet that leads from a picture and a prompt to a video, or to other evidence of how the model moves. */
export function bindGuide(controller: RigController, fitting: MotionFitting): void {
  const { editor, messages } = controller;
  const { dom, signal } = editor.shell;
  const { byId, onClick, onKey, root } = dom;
  const [sheet, image] = [byId('guide'), byId<HTMLImageElement>('picture')];
  let shown: { rig: Rig; file: File } | undefined;
  let opener: Element | null = null;

  function showPrompt(prompt: string): HTMLElement {
    const row = fromTemplate('prompt');
    const [text, button] = [find(row, 'p'), find(row, 'button')];
    text.textContent = prompt;
    button.addEventListener('click', async () => {
      try {
        await navigator.clipboard.writeText(prompt);
        button.textContent = 'Copied';
        messages.announce('Copied the prompt.');
      } catch {
        getSelection()?.selectAllChildren(text);
        messages.show('note', [
          'This browser would not copy the prompt. It is selected: press Ctrl or ⌘ with C.',
        ]);
      }
    });
    button.addEventListener('blur', () => button.replaceChildren('Copy'));
    return row;
  }

  function show(picture: Picture | undefined): void {
    const { character, rig } = editor.state;
    URL.revokeObjectURL(image.src);
    shown = picture && {
      rig,
      file: new File([picture.png], `${stemOf(character)}.png`, { type: 'image/png' }),
    };
    if (shown) image.src = URL.createObjectURL(shown.file);
    image.hidden = save.disabled = !shown;
    byId('prompts').replaceChildren(...(picture?.prompts ?? []).map(showPrompt));
    if (picture?.notices.length) messages.show('note', sentencesOf(picture.notices, messages));
  }

  const close = () => editor.set({ guide: undefined });
  const save = onClick('save-picture', () => shown && saveFile(shown.file));
  onClick('open-follow', () => editor.set({ guide: 'follow', playing: false }));
  onClick('open-discover', () => editor.set({ guide: 'discover', playing: false }));
  onClick('close-guide', close);
  const useOwn = onClick('use-own-animation', () => fitting.discover({}));
  pickFiles(dom, 'pose-files', 'choose-poses', (files) => fitting.discover({ poses: posesIn(files) }));
  pickFiles(dom, 'video-files', 'choose-video', (videos) => fitting.takeVideos(videos));
  signal.addEventListener('abort', () => URL.revokeObjectURL(image.src));
  onKey(({ key }) => {
    if (key !== 'Escape' || !editor.state.guide) return false;
    close();
    return true;
  });

  editor.watch(['guide'], ({ guide, character, rig }) => {
    if (sheet.hidden === !guide) return;
    if (guide) opener = root.activeElement;
    sheet.hidden = !guide;
    byId('scroller').inert = !sheet.hidden;
    const focused = guide ? find(sheet, '[role=dialog]') : opener;
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
    if (!guide) return;
    byId('guide-title').textContent =
      guide === 'follow' ? 'Animate from a video' : 'Discover a rig from motion';
    for (const part of sheet.querySelectorAll<HTMLElement>('[data-for]'))
      part.hidden = part.dataset.for !== guide;
    useOwn.hidden = character.shapes.length === 0;
    if (shown?.rig === rig) return;
    show(undefined);
    controller.task('Taking the picture', async (character, options) =>
      show(await character.picture(options)),
    );
  });
}
