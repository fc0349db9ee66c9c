/** Videos on disk: a folder of pictures, or a file that ffmpeg turns into one. */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, parse, resolve } from 'node:path';
import { checkSize, RigError } from '../api/errors.js';
import { checkFrameCount, MAX_FRAMES, MAX_PIXELS } from '../api/limits.js';
import type { Video } from '../api/types/calls.js';
import { byNumber } from './inputs.js';

export interface VideoFiles {
  paths: string[];
  fps?: number;
  depth?: string;
}

// Pixels. The fit scales the subject down further.
const LONGEST_SIDE = 768;
// A playlist could name other files, or a URL.
const ONLY_VIDEOS = [
  '-protocol_whitelist',
  'file',
  '-format_whitelist',
  'mov,matroska,avi,gif,apng,ogg,mpegts,mpeg,flv',
];

function framesIn(folder: string, label: string): string[] {
  const names = readdirSync(folder).filter((name) => /^[^.].*\.(png|jpe?g)$/i.test(name));
  if (names.length === 0)
    throw new RigError('MISSING_FILE', 'The folder holds no PNG or JPEG frames.', label);
  checkFrameCount(names.length, label);
  return names.sort(byNumber).map((name) => join(folder, name));
}

function run(program: string, path: string, args: string[]): string {
  const input = [
    '-v',
    'error',
    ...ONLY_VIDEOS,
    '-max_pixels',
    String(MAX_PIXELS),
    '-i',
    `file:${resolve(path)}`,
  ];
  const { error, status, stdout, stderr } = spawnSync(program, [...input, ...args], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
    maxBuffer: 2 ** 26,
  });
  if (error) {
    const reason = `Reading a video file needs ${program}, which is not installed. Install ffmpeg, give a folder of PNG frames, or use the page.`;
    throw new RigError('UNSUPPORTED_FORMAT', reason, path);
  }
  if (status !== 0)
    throw new RigError('INVALID_FILE', 'ffmpeg cannot read it as a video. Export it again as MP4.', path);
  // For a truncated file, ffmpeg prints a message but still exits with 0.
  if (/ended prematurely|partial file/.test(stderr))
    throw new RigError('INVALID_FILE', 'It is cut short. Export or download it again.', path);
  return stdout;
}

/** Writes a file's frames into a folder, evenly spaced, and returns their rate. */
function unpack(path: string, folder: string, fps?: number): number {
  const entries = [
    '-select_streams',
    'v:0',
    '-show_entries',
    'stream=avg_frame_rate,duration:format=duration',
  ];
  const { streams, format } = JSON.parse(run('ffprobe', path, [...entries, '-of', 'json']));
  if (!streams?.[0]) throw new RigError('INVALID_FILE', 'It holds no pictures, only sound.', path);
  const [frames, seconds] = String(streams[0].avg_frame_rate).split('/');
  const rate = fps ?? (Number(frames) / Number(seconds) || 30);
  checkFrameCount(Math.floor(rate * Number(streams[0].duration ?? format?.duration)) || 0, path);
  const fit = `scale='min(${LONGEST_SIDE},iw*sar)':'min(${LONGEST_SIDE},ih)':force_original_aspect_ratio=decrease`;
  const filters = ['-vf', `fps=${rate},scale=iw*sar:ih,setsar=1,${fit}`, '-frames:v', String(MAX_FRAMES + 1)];
  run('ffmpeg', path, [...filters, '-compression_level', '1', join(folder.replaceAll('%', '%%'), '%d.png')]);
  return rate;
}

function openVideo(path: string, fps: number | undefined, scratch: () => string): Video {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) throw new RigError('MISSING_FILE', 'There is no such file or folder.', path);
  checkSize(found.size, 'It', path);
  const folder = found.isDirectory() ? path : scratch();
  const rate = found.isDirectory() ? fps : unpack(path, folder, fps);
  const { name, base } = parse(resolve(path));
  return { name: found.isDirectory() ? base : name, fps: rate, frames: framesIn(folder, path) };
}

/** The unpacked frames last until the process ends. */
export function openVideos({ paths, fps, depth }: VideoFiles): Video[] {
  let root: string | undefined;
  function scratch(): string {
    if (root === undefined) {
      const made = mkdtempSync(join(tmpdir(), 'marrow-'));
      process.on('exit', () => rmSync(made, { recursive: true, force: true }));
      process.on('SIGINT', () => process.exit(130)).on('SIGTERM', () => process.exit(143));
      root = made;
    }
    return mkdtempSync(join(root, 'frames-'));
  }
  return paths.map((path) => {
    const video = openVideo(path, fps, scratch);
    return depth === undefined ? video : { ...video, depth: openVideo(depth, video.fps, scratch).frames };
  });
}
