import type { NamedFile } from 'marrow-rig';
import type { Dom } from '../ui/dom.ts';
import { readEntry } from './folder.ts';

/** `title` names the model or clip while its files are still being read or made. */
export type FilesHandler = (title: string, files: Promise<NamedFile[]>) => void;

interface Handlers {
  onModel: FilesHandler;
  onClip: FilesHandler;
}

/** Takes files from the pickers, and from a drop anywhere on the editor. */
export function acceptFiles(dom: Dom, { onModel, onClip }: Handlers): void {
  const onEither: FilesHandler = (title, files) => (/\.bvh$/i.test(title) ? onClip : onModel)(title, files);
  acceptPicks(dom, 'files', onEither);
  acceptPicks(dom, 'folder', onModel, 'choose-folder');
  acceptPicks(dom, 'clip-files', onClip, 'choose-clip');
  acceptDrops(dom, onEither, onClip);
}

function acceptPicks({ byId }: Dom, id: string, onFiles: FilesHandler, button?: string): void {
  const input = byId<HTMLInputElement>(id);
  if (button) byId(button).addEventListener('click', () => input.click());
  input.addEventListener('change', () => {
    const files = Array.from(input.files ?? [], named);
    // Otherwise choosing the same file again, after editing it, fires no event.
    input.value = '';
    if (files.length > 0) onFiles(titleOf(files), Promise.resolve(files));
  });
}

/** A GLB may be a model or a clip, so the veil has a side for each. */
function acceptDrops({ byId, root }: Dom, onFiles: FilesHandler, onClip: FilesHandler): void {
  const [frame, veil] = [byId('frame'), byId('drop-veil')];
  const isOnClipSide = ({ x, y }: DragEvent) => root.elementFromPoint(x, y)?.closest('#drop-clip') != null;
  // Both, or a drop that comes just as the pointer enters an element is refused.
  for (const type of ['dragenter', 'dragover'] as const) {
    frame.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      veil.hidden = false;
      veil.classList.toggle('for-clip', isOnClipSide(event));
    });
  }
  // The veil covers the editor, so leaving it is leaving the editor.
  veil.addEventListener('dragleave', ({ relatedTarget }) => {
    if (!veil.contains(relatedTarget as Node | null)) veil.hidden = true;
  });
  frame.addEventListener('drop', (event) => {
    const handler = isOnClipSide(event) ? onClip : onFiles;
    veil.hidden = true;
    // The browser empties the transfer when this handler returns, so nothing is awaited here.
    const dropped = Array.from(event.dataTransfer?.items ?? [])
      .map((item) => item.webkitGetAsEntry() ?? item.getAsFile())
      .filter((item) => item !== null);
    if (dropped.length === 0) return;
    event.preventDefault();
    // The host may take drops of its own.
    event.stopPropagation();
    frame.focus({ preventScroll: true });
    const reads = dropped.map((item) => (item instanceof File ? [named(item)] : readEntry(item)));
    handler(
      titleOf(dropped),
      Promise.all(reads).then((lists) => lists.flat()),
    );
  });
}

export function named(file: File): NamedFile {
  return { name: file.webkitRelativePath || file.name, data: file };
}

export function titleOf(files: { name: string }[]): string {
  const tops = new Set(files.map(({ name }) => name.split('/')[0]));
  return tops.size === 1 ? [...tops].join() : `${files.length} files`;
}
