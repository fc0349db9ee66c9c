/** Checks and copies what a caller gives the verbs of this folder. */
import type { Platform } from '../client/platform.js';
import { toSource } from '../client/source.js';
import { invalidArgument, RigError } from '../errors.js';
import { checkChoice } from '../options.js';
import { listOf, refuseOthers } from '../pose/checks.js';
import type { Footage } from './protocol.js';
import { FIT_TERMS } from './terms.js';
import type { FitTerm, FollowOptions, Pixels, Video, VideoFrame } from './types.js';

export const MAX_FRAMES = 3000;
const [LEAST_SIZE, MOST_SIZE] = [256, 2048];
const MOST_FPS = 1000;

export function checkFrameCount(count: number, file?: string): void {
  if (count > MAX_FRAMES)
    throw new RigError('TOO_LARGE', 'It has more than 3,000 frames. Cut it shorter.', file);
}

export function resolveFps(fps: unknown = 30, name = 'fps'): number {
  if (typeof fps === 'number' && fps >= 1 / MOST_FPS && fps <= MOST_FPS) return fps;
  throw invalidArgument(`${name} must be a number above 0, and at most ${MOST_FPS}.`);
}

export function resolveSize(size: unknown = 1024, name = 'size'): number {
  if (Number.isInteger(size) && Number(size) >= LEAST_SIZE && Number(size) <= MOST_SIZE) return Number(size);
  throw invalidArgument(`${name} must be a whole number from ${LEAST_SIZE} to ${MOST_SIZE}.`);
}

export function resolveTerms(without: FollowOptions['without'] = [], name = 'without'): FitTerm[] {
  for (const term of listOf(without, name)) checkChoice(name, term ?? null, FIT_TERMS);
  return [...without];
}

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
  const { frames, fps, depth, name = 'video', ...others }: Video = Object(video);
  const copy = (frame: VideoFrame) =>
    'width' in Object(frame)
      ? copyPixels(frame as Pixels)
      : toSource(frame as Exclude<VideoFrame, Pixels>, platform);
  if (typeof name !== 'string') throw invalidArgument("A video's name must be text.");
  checkFrameCount(listOf(frames, "A video's frames").length, name);
  refuseOthers(others);
  if (frames.length < 2)
    throw new RigError('NO_CLIP', 'It has fewer than two frames, so nothing moves.', name);
  if (depth !== undefined && listOf(depth, 'depth').length !== frames.length) {
    const reason = `It has ${frames.length} frames but ${depth.length} of depth. Give one for each.`;
    throw new RigError('NO_MATCH', reason, name);
  }
  const rate = resolveFps(fps);
  const all = await Promise.all([...frames, ...(depth ?? [])].map(copy));
  return { name, fps: rate, frames: all.slice(0, frames.length), depth: all.slice(frames.length) };
}
