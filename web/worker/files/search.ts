/** Finds the file that a model means by a name. */
import { directoryOf, type Entry, type Folder, isAbsolute, normalise } from './folder.js';

// Windows and macOS ignore case, and macOS stores accents decomposed.
const partsOf = (path: string) => path.normalize().toLowerCase().split('/');

function sharedLength(a: string[], b: string[]): number {
  const different = a.findIndex((part, index) => part !== b[index]);
  return different < 0 ? a.length : different;
}

// More files of one name are no longer told apart, as each search would rank them all.
const MAX_NAMESAKES = 1000;

const indices = new WeakMap<Folder, Map<string | undefined, { entry: Entry; parts: string[] }[]>>();

function namesakesOf(folder: Folder, baseName: string | undefined) {
  let index = indices.get(folder);
  if (!index) {
    index = new Map();
    indices.set(folder, index);
    for (const entry of folder.list()) {
      const parts = partsOf(entry.path);
      const namesakes = index.get(parts.at(-1)) ?? [];
      namesakes.push({ entry, parts });
      index.set(parts.at(-1), namesakes);
    }
  }
  const namesakes = index.get(baseName) ?? [];
  return namesakes.length > MAX_NAMESAKES ? [] : namesakes;
}

/** The one file of that base name whose path ends most like `wanted`, and then lies nearest to `from`. */
function closest(folder: Folder, wanted: string, from: string): Entry | undefined {
  const [ending, home] = [partsOf(wanted).reverse(), partsOf(from)];
  const ranked = namesakesOf(folder, ending[0])
    .map(({ entry, parts }) => {
      const nearness = sharedLength(parts, home) * 1e3 - parts.length;
      return { entry, score: sharedLength([...parts].reverse(), ending) * 1e6 + nearness };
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
export function findNamed(folder: Folder, name: string, from: string): Entry | undefined {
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
