import type { Editor } from '../store/editor.ts';

/** The choice among a file's characters. */
export function bindCharacters(editor: Editor, choose: (character: number) => void): void {
  const { byId } = editor.shell.dom;
  const select = byId<HTMLSelectElement>('characters');
  select.addEventListener('change', () => choose(Number(select.value)));
  editor.watch(['busy'], ({ busy, character: { character, characterCount } }) => {
    if (busy) return;
    byId('characters-row').hidden = characterCount < 2;
    const optionOf = (_: unknown, at: number) => new Option(`${at + 1} of ${characterCount}`, String(at + 1));
    select.replaceChildren(...Array.from({ length: characterCount }, optionOf));
    select.value = String(character);
  });
}
