import type { NamedFile } from 'marrow-rig';
import type { Dom } from '../shell/dom.ts';
import { readEntry } from './dropped-folder.ts';

/** `title` names the model or clip while its files are still being read or made. `names` are those at the top of the drop. */
export type FilesHandler = (title: string, files: Promise<NamedFile[]>, names?: string[]) => void;

interface Handlers {
  onModel: FilesHandler;
  onClip: FilesHandler;
  /** For a drop on the clips' side, which may be a model that missed. */
  onEither: FilesHandler;
}

/** Takes files from the pickers, and from a drop anywhere on the editor. */
export function acceptFiles(dom: Dom, { onModel, onClip, onEither }: Handlers): void {
  const picked = (handler: FilesHandler) => (files: NamedFile[]) =>
    handler(
      titleOf(files),
      Promise.resolve(files),
      files.map(({ name }) => name),
    );
  pickFiles(dom, 'files', undefined, picked(onModel));
  pickFiles(dom, 'folder', 'choose-folder', picked(onModel));
  pickFiles(dom, 'clip-files', 'choose-clip', picked(onClip));
  pickFiles(dom, 'clip-folder', 'choose-clip-folder', picked(onClip));
  acceptDrops(dom, onModel, onEither);
}

/** `button` opens a file input that is hidden. */
export function pickFiles(
  { onChange, onClick }: Dom,
  id: string,
  button: string | undefined,
  onFiles: (files: NamedFile[]) => void,
): void {
  const input = onChange(id, () => {
    const files = Array.from(input.files ?? [], named);
    // Otherwise choosing the same file again, after editing it, fires no event.
    input.value = '';
    if (files.length > 0) onFiles(files);
  });
  if (button) onClick(button, () => input.click());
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
  // A drag enters the next element before it leaves the last, so leaving the latest is leaving the editor.
  // Safari gives no `relatedTarget` to tell that by.
  let entered: EventTarget | null = null;
  frame.addEventListener('dragenter', ({ target }) => {
    entered = target;
  });
  frame.addEventListener('dragleave', ({ target }) => {
    veil.hidden ||= target === entered;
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
      dropped.map(({ name }) => name),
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
