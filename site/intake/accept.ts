import type { NamedFile } from 'marrow-rig';
import { byId } from '../ui/dom.ts';
import { readEntry } from './folder.ts';

/** `title` names the model while its files are still being read or made. */
export type FilesHandler = (title: string, files: Promise<NamedFile[]>) => void;

/** Takes files from the two pickers, and from a drop anywhere on the page. */
export function acceptFiles(onFiles: FilesHandler): void {
  const folder = byId<HTMLInputElement>('folder');
  byId('choose-folder').addEventListener('click', () => folder.click());
  for (const input of [byId<HTMLInputElement>('files'), folder]) {
    input.addEventListener('change', () => {
      const files = Array.from(input.files ?? [], named);
      // Otherwise choosing the same file again, after editing it, fires no event.
      input.value = '';
      if (files.length > 0) onFiles(titleOf(files), Promise.resolve(files));
    });
  }
  acceptDrops(onFiles);
}

function acceptDrops(onFiles: FilesHandler): void {
  const veil = byId('drop-veil');
  // Both, or a drop that comes just as the pointer enters an element is refused.
  for (const type of ['dragenter', 'dragover'] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      veil.hidden = false;
    });
  }
  // The veil covers the window, so leaving it is leaving the page.
  veil.addEventListener('dragleave', () => {
    veil.hidden = true;
  });
  addEventListener('drop', (event) => {
    veil.hidden = true;
    // The browser empties the transfer when this handler returns, so nothing is awaited here.
    const dropped = Array.from(event.dataTransfer?.items ?? [])
      .map((item) => item.webkitGetAsEntry() ?? item.getAsFile())
      .filter((item) => item !== null);
    if (dropped.length === 0) return;
    event.preventDefault();
    const reads = dropped.map((item) => (item instanceof File ? [named(item)] : readEntry(item)));
    onFiles(
      titleOf(dropped),
      Promise.all(reads).then((lists) => lists.flat()),
    );
  });
}

function named(file: File): NamedFile {
  return { name: file.webkitRelativePath || file.name, data: file };
}

function titleOf(files: { name: string }[]): string {
  const tops = new Set(files.map(({ name }) => name.split('/')[0]));
  return tops.size === 1 ? [...tops].join() : `${files.length} files`;
}
