import { type Head, listRecent, removeRecent } from '../persistence/recent.ts';
import { find, fromTemplate } from '../shell/dom.ts';
import type { Shell } from '../shell/shell.ts';
import { ignore } from '../shell/tasks.ts';

const WHEN = new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeStyle: 'short' });

/** Lists the work that the browser keeps. Returns what lists it again. */
export function listRecentWork({ dom, messages, signal }: Shell, open: (head: Head) => void): () => void {
  const list = dom.byId('recent-list');
  let rows = new Map<string, HTMLElement>();

  function addRow(head: Head): HTMLElement {
    const row = fromTemplate('recent');
    const remove = () => removeRecent(head.id).then(refresh, messages.showError);
    find(row, 'strong').textContent = head.name;
    find(row, '.open').addEventListener('click', () => open(head));
    Object.assign(find(row, '.icon'), { ariaLabel: `Remove ${head.name}` }).addEventListener('click', () =>
      messages.show(
        'offer',
        [`Remove ${head.name} and your work on it from this browser?`],
        [
          { label: 'Remove', run: remove },
          { label: 'Keep', run: ignore },
        ],
      ),
    );
    return row;
  }

  function show(heads: Head[]): void {
    rows = new Map(heads.map((head) => [head.id, rows.get(head.id) ?? addRow(head)]));
    for (const [index, { id, changed, thumbnail }] of heads.entries()) {
      const row = rows.get(id) as HTMLElement;
      find(row, 'small').textContent = WHEN.format(changed);
      if (thumbnail) find<HTMLCanvasElement>(row, 'canvas').getContext('2d')?.putImageData(thumbnail, 0, 0);
      // A row that stays where it is keeps the focus.
      if (list.children[index] !== row) list.insertBefore(row, list.children[index] ?? null);
    }
    while (list.children.length > heads.length) list.lastElementChild?.remove();
    dom.byId('recent').hidden = heads.length === 0;
  }

  // A browser that refuses storage has nothing to list.
  const refresh = () => void listRecent().then(show, ignore);
  addEventListener('focus', refresh, { signal });
  refresh();
  return refresh;
}
