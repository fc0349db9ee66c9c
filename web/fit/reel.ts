import { messageOf, RigError } from '../errors.js';
import { readEntry } from '../files/bytes.js';
import { baseNameOf, type Entry } from '../files/folder.js';
import { loadImageDecoder } from '../files/images.js';
import { locate } from '../files/load.js';
import type { Source } from '../protocol.js';
import type { Host } from '../worker/host.js';
import type { Footage, Reel } from './protocol.js';
import type { Pixels } from './types.js';

export async function openReel({ name, fps, frames, depth }: Footage, host: Host): Promise<Reel> {
  const hasFiles = [...frames, ...depth].some((frame) => 'kind' in frame);
  const decode = hasFiles ? await loadImageDecoder() : undefined;

  function pixelsOf(source: Source): Pixels {
    const entry =
      source.kind === 'arrays' ? undefined : locate(source, host, ([first]) => first as Entry).model;
    const pixels = entry && decode?.(readEntry(entry, 'It'));
    if (!pixels)
      throw new RigError('INVALID_FILE', 'It is not a whole PNG or JPEG file of up to 64 megapixels.');
    return pixels;
  }

  function read(index: number, isDepth: boolean): ReturnType<Reel['read']> {
    const frame = (isDepth ? depth : frames)[index] as Pixels | Source;
    if (!('kind' in frame)) return frame;
    try {
      return pixelsOf(frame);
    } catch (error) {
      const file = frame.kind === 'path' ? ` ("${baseNameOf(frame.path)}")` : '';
      const known = error instanceof RigError ? error : new RigError('INVALID_FILE', `${messageOf(error)}.`);
      const message = `Its ${isDepth ? 'depth ' : ''}frame ${index + 1}${file} cannot be read. ${known.reason}`;
      return { code: known.code, message };
    }
  }

  return { name, fps, count: frames.length, hasDepth: depth.length > 0, read };
}
