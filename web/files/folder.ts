/** A file, by its path inside a folder, drop or zip. */
export interface Entry {
  path: string;
  size: number;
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
export const extensionOf = (path: string) => /\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? '';
export const isUrl = (name: string) => /^(?!file:)[a-z][a-z\d+.-]+:\/\/|^\/\//i.test(name);
export const isAbsolute = (name: string) => /^([\\/]|[a-z]+:)/i.test(name);

// Windows and macOS ignore case, and macOS stores accents decomposed.
const partsOf = (path: string) => path.normalize().toLowerCase().split('/');

function sharedLength(a: string[], b: string[]): number {
  const different = a.findIndex((part, index) => part !== b[index]);
  return different < 0 ? a.length : different;
}

/** The one file of that base name whose path ends most like `wanted`, and then lies nearest to `from`. */
function closest(folder: Folder, wanted: string, from: string): Entry | undefined {
  const [ending, home] = [partsOf(wanted).reverse(), partsOf(from)];
  const ranked = folder
    .list()
    .map((entry) => ({ entry, parts: partsOf(entry.path) }))
    .filter(({ parts }) => parts.at(-1) === ending[0])
    .map(({ entry, parts }) => {
      const nearness = sharedLength(parts, home) * 1e3 - parts.length;
      return { entry, score: sharedLength(parts.reverse(), ending) * 1e6 + nearness };
    })
    .sort((a, b) => b.score - a.score);
  return ranked[0]?.score === ranked[1]?.score ? undefined : ranked[0]?.entry;
}

function percentDecoded(name: string): string {
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

/**
 * Finds the file that the one at `from` names. Models are full of paths from their author's machine, so
 * one that leads nowhere, or out of the folder, is looked for inside it by its last parts.
 */
export function locate(folder: Folder, name: string, from: string): Entry | undefined {
  const spellings = [...new Set([percentDecoded(name), name])];
  const paths = spellings.map((spelling) =>
    normalise(isAbsolute(name) ? spelling : directoryOf(from) + spelling),
  );
  for (const path of isAbsolute(name) ? [] : paths) {
    const entry = path.startsWith('../') ? undefined : folder.find(path);
    if (entry) return entry;
  }
  return paths.map((path) => closest(folder, path, from)).find((entry) => entry !== undefined);
}
