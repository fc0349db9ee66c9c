/** Output that appears whole or not at all, whatever is killed and whoever shares the folder. */
import { createHash, randomBytes } from 'node:crypto';
import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf } from '../api/errors.js';

const PARTIAL = /^\.marrow-(\w+)-\w+\.partial$/;
const ATTEMPTS = 3;

/** Identifies the output in its partial file's name. It is a hash, as the output's own name could be too long. */
const tagOf = (path: string) => createHash('sha256').update(basename(path)).digest('hex').slice(0, 16);

const unwritable = (path: string, cause: unknown) =>
  new Error(
    `Its output ${path} cannot be written (${messageOf(cause).split(',')[0]}). Choose another place.`,
  );

/** Fails early if the output's folder is not writable, so that no rig is wasted. Creates nothing. */
export function checkWritable(path: string): void {
  let folder = dirname(path);
  while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  try {
    if (!statSync(folder).isDirectory()) throw new Error('a file is in the place of its folder');
    accessSync(folder, constants.W_OK);
  } catch (error) {
    throw unwritable(path, error);
  }
}

function writeThenRename(path: string, bytes: Uint8Array): void {
  // The name is random, as two machines that share the folder may have the same process id.
  const partial = join(dirname(path), `.marrow-${tagOf(path)}-${randomBytes(8).toString('hex')}.partial`);
  mkdirSync(dirname(path), { recursive: true });
  try {
    // Without the flush, a power cut could leave the name on the disk but not the bytes.
    writeFileSync(partial, bytes, { flag: 'wx', flush: true });
    const replaced = statSync(path, { throwIfNoEntry: false });
    if (replaced) chmodSync(partial, replaced.mode);
    renameSync(partial, path);
  } finally {
    rmSync(partial, { force: true });
  }
}

export function writeAtomically(path: string, bytes: Uint8Array, attempts = ATTEMPTS): void {
  try {
    writeThenRename(path, bytes);
  } catch (error) {
    // Another command with the same output has just started, and removed the partial file.
    if (Object(error).code !== 'ENOENT' || attempts === 1) throw unwritable(path, error);
    writeAtomically(path, bytes, attempts - 1);
  }
}

/** Removes what a killed command left of these outputs, which share a folder. Those of others may be in use. */
export function removePartials(outputs: string[]): void {
  const folder = dirname(outputs[0] ?? '');
  const tags = new Set(outputs.map(tagOf));
  try {
    for (const name of readdirSync(folder))
      if (tags.has(PARTIAL.exec(name)?.[1] ?? '')) rmSync(join(folder, name), { force: true });
  } catch {
    // The folder may not exist yet. Any other fault is reported when the output is written.
  }
}

/** Marrow never leaves an empty file or a folder in an output's place. */
export function isWritten(path: string): boolean {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size > 0;
  } catch {
    return false;
  }
}
