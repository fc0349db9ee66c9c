import type { Player } from '../actions/player.ts';
import type { Editor, Mode } from '../store/editor.ts';

type Preference = 'limits' | 'plantFeet' | 'mirror' | 'centre';

/** The row of tools, which parts of the page each one shows, and the switches that they share. */
export function bindModes(editor: Editor, player: Player): void {
  const { byId, root } = editor.shell.dom;
  for (const radio of byId('modes').querySelectorAll('input')) {
    radio.addEventListener('change', () => player.enter(radio.value as Mode));
    editor.watch(['mode'], ({ mode }) => {
      radio.checked = radio.value === mode;
    });
  }
  for (const part of root.querySelectorAll<HTMLElement>('[data-modes]')) {
    editor.watch(['mode'], ({ mode }) => {
      part.hidden = !part.dataset.modes?.split(' ').includes(mode);
    });
  }
  for (const box of root.querySelectorAll<HTMLInputElement>('[data-preference]')) {
    const preference = box.dataset.preference as Preference;
    box.addEventListener('change', () => editor.set({ [preference]: box.checked }));
    editor.watch([preference], (state) => {
      box.checked = state[preference];
    });
  }
}
