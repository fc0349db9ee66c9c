/** Recognises the splat formats that are no PLY and no glTF. */

import { extensionOf } from '../../api/file-types.js';
import { headOf, wordsOf } from './bytes.js';

export interface SplatFile {
  format: 'splat' | 'spz';
  bytes: Uint8Array;
}

const ROW_BYTES = 32;
const ROWS_CHECKED = 64;
// What gets saved under a splat file's name by mistake, or renamed to it.
const OTHER_CONTENT = /^(ply\s|glTF|PK[^\b-\xff]{2}|version https:|\s*<(!doctype|html))/i;

/** A `.splat` has no signature, but its scales are positive and its quaternions of unit length. */
function hasSplatRows(bytes: Uint8Array): boolean {
  if (bytes.length < ROW_BYTES * ROWS_CHECKED) return false;
  const view = wordsOf(bytes);
  return Array.from({ length: ROWS_CHECKED }, (_, row) => row * ROW_BYTES).every((at) => {
    const length = Math.hypot(...Array.from(bytes.subarray(at + 28, at + 32), (byte) => byte / 128 - 1));
    return (
      Math.abs(length - 1) < 0.03 && [12, 16, 20].every((scale) => view.getFloat32(at + scale, true) >= 0)
    );
  });
}

/** Undefined for any other file. */
export async function unpackSplats(bytes: Uint8Array, path: string): Promise<SplatFile | undefined> {
  const head = headOf(bytes, 32);
  const extension = extensionOf(path);
  if (bytes.length === 0 || OTHER_CONTENT.test(head)) return undefined;
  if (head.startsWith('NGSP') || head.startsWith('\x1f\x8b\b')) {
    const unpacked = await (await import('./spz.js')).unpackSpz(bytes, extension === 'spz');
    if (unpacked) return { format: 'spz', bytes: unpacked };
  }
  return extension === 'splat' || hasSplatRows(bytes) ? { format: 'splat', bytes } : undefined;
}
