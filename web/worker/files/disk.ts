import { type Dirent, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { messageOf, RigError } from '../../api/errors.js';
import type { Entry, Folder } from './folder.js';

// A model may sit in a home folder, all of which is too much to search for a lost texture.
const MAX_DEPTH = 3;
const MAX_LISTED = 20_000;

function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function entryAt(location: string, path: string): Entry {
  return {
    path,
    get size() {
      return statSync(location).size;
    },
    read: () => readFileSync(location),
  };
}

function folderAt(root: string): Folder {
  // A link counts only if it ends inside the folder.
  function find(path: string): Entry | undefined {
    const real = attempt(() => realpathSync(join(root, path)));
    return real?.startsWith(join(root, sep)) && statSync(real).isFile() ? entryAt(real, path) : undefined;
  }

  function walk(): Entry[] {
    const entries: Entry[] = [];
    const directories = [''];
    for (const directory of directories) {
      const items: Dirent[] =
        attempt(() => readdirSync(join(root, directory), { withFileTypes: true })) ?? [];
      for (const item of items) {
        const path = directory + item.name;
        if (item.isFile()) entries.push(entryAt(join(root, path), path));
        else if (item.isDirectory() && !item.name.startsWith('.') && path.split('/').length <= MAX_DEPTH) {
          directories.push(`${path}/`);
        }
      }
      if (entries.length + directories.length > MAX_LISTED) break;
    }
    return entries;
  }

  let listed: Entry[] | undefined;
  return { find, list: () => (listed ??= walk()) };
}

function statOf(path: string) {
  try {
    return statSync(path);
  } catch (error) {
    const absent = ['ENOENT', 'ENOTDIR'].includes(Object(error).code);
    // Node decodes names as UTF-8, with this character for bytes that are not.
    if (absent && path.includes('\ufffd'))
      throw new RigError('MISSING_FILE', 'Its name is not UTF-8, so it cannot be opened. Rename it.');
    throw new RigError(
      'MISSING_FILE',
      `${absent ? 'There is no such file' : messageOf(error)}. Check the path.`,
    );
  }
}

export function openPath(path: string): { model: Entry; folder: Folder } {
  const stats = statOf(path);
  if (!stats.isFile()) {
    throw new RigError(
      'UNSUPPORTED_FORMAT',
      stats.isDirectory()
        ? 'It is a folder with no file of the kind that is needed. Name a file.'
        : 'It is not a regular file. Name a model file.',
    );
  }
  return { model: entryAt(path, basename(path)), folder: folderAt(realpathSync(dirname(path))) };
}
