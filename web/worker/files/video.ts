import { messageOf, RigError } from '../../api/errors.js';
import type { Pixels } from '../../api/types/calls.js';
import type { FrameResult, VideoSource } from '../../core/marrow.js';
import type { Host } from '../host.js';
import type { Footage, Source } from '../messages.js';
import { readEntry } from './bytes.js';
import { baseNameOf, type Entry } from './folder.js';
import { loadImageDecoder } from './images.js';
import { locate } from './load.js';

export async function openVideo({ name, fps, frames, depth }: Footage, host: Host): Promise<VideoSource> {
  const hasFiles = [...frames, ...depth].some((frame) => 'kind' in frame);
  const decode = hasFiles ? await loadImageDecoder() : undefined;

  function pixelsOf(source: Source): Pixels {
    const entry =
      source.kind === 'files' || source.kind === 'path'
        ? locate(source, host, ([first]) => first as Entry).model
        : undefined;
    const pixels = entry && decode?.(readEntry(entry, 'It'));
    if (!pixels)
      throw new RigError('INVALID_FILE', 'It is not a whole PNG or JPEG file of up to 64 megapixels.');
    return pixels;
  }

  // Nothing may be thrown through WASM, so a failure is returned.
  function read(index: number, isDepth: boolean): FrameResult {
    const frame = (isDepth ? depth : frames)[index] as Pixels | Source;
    if (!('kind' in frame)) return { pixels: frame };
    try {
      return { pixels: pixelsOf(frame) };
    } catch (error) {
      const file = frame.kind === 'path' ? ` ("${baseNameOf(frame.path)}")` : '';
      const known = error instanceof RigError ? error : new RigError('INVALID_FILE', `${messageOf(error)}.`);
      const message = `Its ${isDepth ? 'depth ' : ''}frame ${index + 1}${file} cannot be read. ${known.reason}`;
      return { code: known.code, message };
    }
  }

  return { name, fps, count: frames.length, hasDepth: depth.length > 0, read };
}
