/** The files that a command's words stand for. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { copyBoneMap } from '../api/checks/joints.js';
import { invalidArgument, messageOf } from '../api/errors.js';
import { CLIP_EXTENSIONS, extensionOf, MODEL_EXTENSIONS } from '../api/file-types.js';
import { decodeText } from '../api/text.js';
import type { BoneMap } from '../api/types/rig.js';

export const byNumber = new Intl.Collator('en', { numeric: true }).compare;

// A shell lists a pattern's files in one of these orders, by its locale. Both put 10 before 2.
const SHELL_ORDERS = [
  (a: string, b: string) => (a < b ? -1 : 1),
  new Intl.Collator('en', { ignorePunctuation: true }).compare,
];

export const isNamedAsModel = (path: string) => MODEL_EXTENSIONS.includes(extensionOf(path));

/** The files that `*` and `?` stand for, which Windows' shells leave to the program. Without any, the word itself. */
export function expandWildcards(word: string): string[] {
  if (!/[*?]/.test(word) || existsSync(word)) return [word];
  const escaped = basename(word).replace(/[.+^${}()|[\]\\]/g, '\\$&');
  const source = `^(?!\\.)${escaped.replace(/\*+/g, '.*').replaceAll('?', '.')}$`;
  const pattern = new RegExp(source, process.platform === 'win32' ? 'iu' : 'u');
  const found = expandWildcards(dirname(word)).flatMap((folder) => {
    try {
      return readdirSync(folder)
        .filter((name) => pattern.test(name))
        .sort(byNumber)
        .map((name) => join(folder, name));
    } catch {
      return [];
    }
  });
  return found.length > 0 ? found : [word];
}

/** The files of a kind directly in a folder. Any other path stands for itself, and opening it says what is wrong. */
function filesAt(path: string, isWanted: (name: string) => boolean): string[] {
  try {
    const models = readdirSync(path).filter((name) => name[0] !== '.' && isWanted(name));
    return models.length > 0 ? models.sort(byNumber).map((name) => join(path, name)) : [path];
  } catch {
    return [path];
  }
}

export const modelsAt = (path: string) => filesAt(path, isNamedAsModel);
export const clipsAt = (path: string) => filesAt(path, (name) => CLIP_EXTENSIONS.includes(extensionOf(name)));

/** The models in a folder, or the files given. Numbered files in a shell's glob order are sorted by number. */
export function framesAmong(files: string[]): string[] {
  if (files.length === 1) return files.flatMap(modelsAt);
  const isNumbered = new Set(files.map((file) => file.replace(/\d+/g, ''))).size === 1;
  const isListed = SHELL_ORDERS.some((order) =>
    [...files].sort(order).every((file, at) => file === files[at]),
  );
  return isNumbered && isListed ? [...files].sort(byNumber) : files;
}

export function readBoneMap(path: string): BoneMap {
  try {
    return copyBoneMap(JSON.parse(decodeText(readFileSync(path))), 'It');
  } catch (error) {
    throw invalidArgument(`The bone map "${path}" cannot be read. ${messageOf(error)}`);
  }
}
