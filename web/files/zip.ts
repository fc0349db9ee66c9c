import { unzipSync } from 'fflate';
import { damaged, messageOf } from '../errors.js';
import { type Entry, normalise } from './folder.js';

function unzip(zip: Uint8Array, filter: (file: { name: string; originalSize: number }) => boolean) {
  try {
    return unzipSync(zip, { filter });
  } catch (error) {
    throw damaged(`the zip cannot be unpacked (${messageOf(error)}), or it has a password`);
  }
}

/** Each file is inflated only when read, and to no more than its stated size. */
export function listZip(zip: Uint8Array, prefix: string): Entry[] {
  const entries: Entry[] = [];
  unzip(zip, ({ name, originalSize }) => {
    const read = () => unzip(zip, (file) => file.name === name)[name] as Uint8Array;
    if (!/[\\/]$/.test(name)) entries.push({ path: prefix + normalise(name), size: originalSize, read });
    return false;
  });
  return entries;
}
