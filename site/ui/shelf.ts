import { MOTION_GROUPS } from 'marrow-rig';
import type { Motions } from '../actions/motions.ts';
import type { Player } from '../actions/player.ts';
import type { RigController } from '../actions/rig-controller.ts';
import { find, fromTemplate, reveal } from '../shell/dom.ts';
import { motionsOf } from '../store/editor.ts';
import { isFilesOwn, type Motion } from '../store/work.ts';
import { labelOf } from './motion-label.ts';
import { Previews } from './previews.ts';

const OWN = 'Yours';
const IN_FILE = 'In this file';

function groupOf(motion: Motion): string {
  if (motion.kind === 'imported') return motion.shelf?.source ?? OWN;
  if (motion.kind !== 'built-in') return isFilesOwn(motion) ? IN_FILE : OWN;
  return (
    Object.entries<readonly string[]>(MOTION_GROUPS).find(([, moves]) => moves.includes(motion.move))?.[0] ??
    OWN
  );
}

/** Every clip as a card, in groups and with a search. A card plays its clip, or while picking adds it to those picked. */
export function bindShelf(controller: RigController, motions: Motions, player: Player): void {
  const { editor } = controller;
  const { byId, onClick } = editor.shell.dom;
  const [list, search] = [byId('motions'), byId<HTMLInputElement>('find-motion')];
  const previews = new Previews(controller, motions);
  const cards = new Map<string, HTMLElement>();
  const still = byId<HTMLInputElement>('still');
  let shown: string[] = [];

  function addCard(name: string): HTMLElement {
    const card = fromTemplate('card');
    const input = Object.assign(find<HTMLInputElement>(card, 'input'), { value: name });
    input.addEventListener('change', () => {
      const { picked } = editor.state;
      if (picked)
        editor.set({ picked: input.checked ? [...picked, name] : picked.filter((each) => each !== name) });
      else player.play(name);
    });
    cards.set(name, card);
    return card;
  }

  function arrange(): void {
    const all = motionsOf(editor.state);
    for (const [name, card] of cards) {
      if (all.some((motion) => motion.name === name)) continue;
      previews.forget(find(card, 'canvas'));
      cards.delete(name);
    }
    const words = search.value.toLowerCase().split(/\s+/);
    const found = all.filter((motion) =>
      words.every((word) =>
        `${motion.name} ${labelOf(motion)} ${groupOf(motion)}`.toLowerCase().includes(word),
      ),
    );
    const own = found.filter(({ kind }) => kind !== 'built-in').map(groupOf);
    const rows = [...new Set([...own, ...Object.keys(MOTION_GROUPS)])].flatMap((group) => {
      const members = found.filter((motion) => groupOf(motion) === group);
      const heading = Object.assign(fromTemplate('group'), { textContent: group });
      return members.flatMap((motion, index) => {
        const card = cards.get(motion.name) ?? addCard(motion.name);
        card.title = find(card, 'span').textContent = labelOf(motion);
        previews.show(find(card, 'canvas'), motion);
        return index === 0 ? [heading, card] : [card];
      });
    });
    shown = found.map(({ name }) => name);
    const isSame =
      rows.length === list.children.length &&
      rows.every(
        (row, at) =>
          row === list.children[at] || (row.isEqualNode(list.children[at] ?? null) && !row.matches('label')),
      );
    // Replacing the cards would drop the focus.
    if (!isSame) list.replaceChildren(...rows);
    byId('no-motion').hidden = found.length > 0;
    mark();
  }

  function mark(): void {
    const { motion, picked, included } = editor.state;
    for (const [name, card] of cards) {
      Object.assign(
        find(card, 'input'),
        { type: picked ? 'checkbox' : 'radio' },
        { checked: picked ? picked.includes(name) : name === motion },
      );
      card.classList.toggle('ticked', included.includes(name));
    }
    list.role = picked ? 'group' : 'radiogroup';
    still.checked = !cards.has(motion ?? '');
    byId('pick').ariaPressed = String(picked !== undefined);
    byId('pick-all').hidden = !picked;
    byId('pick-all').textContent = shown.every((name) => picked?.includes(name))
      ? 'Select none'
      : `Select all ${shown.length}`;
  }

  search.addEventListener('input', arrange);
  still.addEventListener('change', () => player.play(undefined));
  onClick('pick', () => editor.set({ picked: editor.state.picked ? undefined : [] }));
  onClick('pick-all', () =>
    editor.set({ picked: shown.every((name) => editor.state.picked?.includes(name)) ? [] : shown }),
  );
  editor.watch(['builtIn', 'motions'], arrange);
  editor.watch(['motion', 'picked', 'included'], mark);
  editor.watch(['motion'], ({ motion = '' }) => {
    const card = cards.get(motion);
    if (card?.isConnected) reveal(card, list);
  });
}
