import type { NamedFile } from 'marrow-rig';

/** A dropped file, or every file below a dropped folder, named by its path inside the drop. */
export async function readEntry(entry: FileSystemEntry): Promise<NamedFile[]> {
  if (entry.isFile) {
    const data = await new Promise<File>((done, fail) => (entry as FileSystemFileEntry).file(done, fail));
    return [{ name: entry.fullPath.slice(1), data }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: NamedFile[][] = [];
  // A reader gives a hundred entries at a time, and none when it has finished.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail));
    if (batch.length === 0) return files.flat();
    files.push(...(await Promise.all(batch.map(readEntry))));
  }
}
