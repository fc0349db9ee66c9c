/** A file, by its path inside a folder, drop or zip. */
export interface Entry {
  path: string;
  size: number;
  /** In a zip. */
  packedSize?: number;
  read(): Uint8Array;
}

/** The only files that a model may name. */
export interface Folder {
  find(path: string): Entry | undefined;
  list(): Entry[];
}

export function folderOf(entries: Entry[]): Folder {
  const byPath = new Map(entries.map((entry) => [entry.path, entry]));
  return { find: (path) => byPath.get(path), list: () => entries };
}

/** Forward slashes only, with no `.` and with `..` only at the start. */
export function normalise(path: string): string {
  const parts: string[] = [];
  for (const part of path.split(/[\\/]/)) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part !== '.' && part !== '') parts.push(part);
  }
  return parts.join('/');
}

export const directoryOf = (path: string) => path.slice(0, path.lastIndexOf('/') + 1);
export const baseNameOf = (path: string) => path.slice(path.lastIndexOf('/') + 1);
export const isUrl = (name: string) => /^(?!file:)[a-z][a-z\d+.-]+:\/\/|^\/\//i.test(name);
export const isAbsolute = (name: string) => /^([\\/]|[a-z]+:)/i.test(name);
