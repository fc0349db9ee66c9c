/** Checks a caller's video, and copies it. */

import { listOf } from '../api/checks/editing.js';
import { invalidArgument, RigError } from '../api/errors.js';
import { checkFrameCount } from '../api/limits.js';
import { checkValue } from '../api/option-types.js';
import { OPTIONS } from '../api/options.js';
import type { Pixels, Video, VideoFrame } from '../api/types/calls.js';
import type { Footage } from '../worker/messages.js';
import type { Platform } from './platform.js';
import { toSource } from './source.js';

function copyPixels({ width, height, data }: Pixels): Pixels {
  const isWhole = [width, height].every((side) => Number.isInteger(side) && side > 0);
  if (
    !isWhole ||
    !ArrayBuffer.isView(data) ||
    data.BYTES_PER_ELEMENT > 2 ||
    data.length !== 4 * width * height
  )
    throw invalidArgument("A frame's data must hold four bytes for each of its width by height pixels.");
  return { width, height, data: data.BYTES_PER_ELEMENT === 1 ? new Uint8Array(data) : new Uint16Array(data) };
}

export async function toFootage(video: Video, platform: Platform): Promise<Footage> {
  const { frames, fps = OPTIONS.fps.default, depth, name = 'video', ...others }: Video = Object(video);
  const copy = (frame: VideoFrame) =>
    'width' in Object(frame)
      ? copyPixels(frame as Pixels)
      : toSource(frame as Exclude<VideoFrame, Pixels>, platform);
  if (typeof name !== 'string') throw invalidArgument("A video's name must be text.");
  checkFrameCount(listOf(frames, "A video's frames").length, name);
  checkValue('fps', OPTIONS.fps, fps);
  const [unknown] = Object.keys(others);
  if (unknown !== undefined) throw invalidArgument(`A video has no field ${unknown}.`);
  if (frames.length < 2)
    throw new RigError('NO_CLIP', 'It has fewer than two frames, so nothing moves.', name);
  if (depth !== undefined && listOf(depth, 'depth').length !== frames.length) {
    const reason = `It has ${frames.length} frames but ${depth.length} of depth. Give one for each.`;
    throw new RigError('NO_MATCH', reason, name);
  }
  const all = await Promise.all([...frames, ...(depth ?? [])].map(copy));
  return { name, fps, frames: all.slice(0, frames.length), depth: all.slice(frames.length) };
}
