import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT } from './scratch.js';

export const textOf = (path: string) => readFileSync(join(PROJECT, path), 'utf8');

/** The project's files below a folder whose paths match, from the project's root. */
export function filesIn(folder: string, pattern: RegExp): string[] {
  return readdirSync(join(PROJECT, folder), { recursive: true, encoding: 'utf8' })
    .map((file) => join(folder, file))
    .filter((file) => pattern.test(file));
}

export function foldersIn(folder: string): string[] {
  return readdirSync(join(PROJECT, folder), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => join(folder, name));
}

/** The first group of each match. */
export const captures = (text: string, pattern: RegExp) =>
  Array.from(text.matchAll(pattern), ([, group]) => String(group));
