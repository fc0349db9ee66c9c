import { extname } from 'node:path';
import { parseArgs } from 'node:util';
import { invalidArgument } from '../api/errors.js';
import { resolveFps, resolveSize, resolveTerms } from '../api/fit-options.js';
import { checkAnimateOptions } from '../api/motion-options.js';
import { resolveOptions } from '../api/options.js';
import { splitOutput } from '../api/output-options.js';
import { OUTPUT_FORMATS } from '../api/presets.js';
import type { DiscoverOptions, FitTerm, PictureOptions } from '../api/types/evidence.js';
import type { AnimateOptions, MotionName } from '../api/types/motion.js';
import type { OutputFormat, OutputOptions } from '../api/types/output.js';
import type { RigOptions } from '../api/types/rigging.js';
import {
  ALL_FLAGS,
  axisOf,
  checkFlags,
  type Flags,
  isVerb,
  numberOf,
  type Token,
  takeList,
  wholeNumber,
} from './flags.js';
import { framesAmong, modelsAt } from './inputs.js';
import { defaultJobs } from './machine.js';
import type { VideoFiles } from './videos.js';

type Work =
  | { verb: 'rig' | 'skin'; options: RigOptions }
  | { verb: 'animate'; options: AnimateOptions }
  | { verb: 'discover'; options: DiscoverOptions }
  | { verb: 'picture'; options: PictureOptions & Pick<RigOptions, 'up' | 'front'> };

export type Batch = Work & {
  files: string[];
  output: OutputOptions & { format: OutputFormat };
  destination: { file: string } | { directory: string };
  videos?: VideoFiles;
  jobs: number;
  threads?: number;
  json: boolean;
  skipExisting: boolean;
};

export interface Serve {
  verb: 'serve';
  port?: number;
  open: boolean;
}

export type Command = Batch | Serve | { verb: 'help' } | { verb: 'version' };

function destinationOf({ output, 'out-dir': directory }: Flags, files: string[]): Batch['destination'] {
  if (output && directory) throw invalidArgument('Give -o or --out-dir, not both.');
  if (directory) return { directory };
  if (!output) throw invalidArgument('Say where to write: -o OUT.glb, or --out-dir DIR.');
  if (files.length > 1) throw invalidArgument('-o takes one input file. Use --out-dir for several.');
  return { file: output };
}

/** The extension of `-o` picks the format, before a preset does. */
function outputOf({ output, title, author, ...flags }: Flags): Batch['output'] {
  const asked = flags.format?.toLowerCase();
  const named = output === undefined ? undefined : extname(output).slice(1).toLowerCase();
  if (named !== undefined && !OUTPUT_FORMATS.includes(named as OutputFormat))
    throw invalidArgument(`"${output}" must end in .glb, .fbx, .vrm or, for splats, .ply.`);
  if (named && asked && named !== asked)
    throw invalidArgument(`--format is ${asked}, but "${output}" ends in .${named}.`);
  const licence = flags.licence ?? flags.license;
  const options = { format: named ?? asked, for: flags.for?.toLowerCase(), title, author, licence };
  const [{ format }] = splitOutput(options as OutputOptions, '--');
  return { ...(options as OutputOptions), format };
}

function parseRigOptions(flags: Flags): RigOptions {
  const { body, method, skeleton } = flags;
  const options = {
    body,
    method,
    skeleton,
    up: axisOf(flags.up),
    front: axisOf(flags.front),
    influences: numberOf(flags.influences),
    names: flags.names?.toLowerCase(),
    rest: flags.rest?.toLowerCase(),
    fingers: numberOf(flags.fingers),
    twist: 'twist' in flags || undefined,
    correctives: 'correctives' in flags,
    upright: 'upright' in flags || undefined,
    height: numberOf(flags.height),
    detail: numberOf(flags.detail),
    seed: wholeNumber(flags, 'seed', 0),
  } as RigOptions;
  resolveOptions(options, '--');
  return options;
}

const fpsOf = ({ fps }: Flags) => (fps === undefined ? undefined : resolveFps(numberOf(fps), '--fps'));

function videosOf(paths: string[], flags: Flags): VideoFiles | undefined {
  if (paths.some((path) => /\.(png|jpe?g)$/i.test(path)))
    throw invalidArgument('--video takes the folder that holds the frames, not the frames themselves.');
  if (flags.depth !== undefined && paths.length !== 1) throw invalidArgument('--depth needs one --video.');
  return paths.length > 0 ? { paths, fps: fpsOf(flags), depth: flags.depth } : undefined;
}

/** `--motion` may be repeated, and takes several names, between spaces or commas. */
function parseAnimate(tokens: Token[], flags: Flags): Batch {
  // A file's name has an extension, which ends the list.
  const [motions, files] = takeList(tokens, 'motion', (word) => !/[./\\]/.test(word));
  const videos = videosOf(takeList(tokens, 'video', () => false)[0], flags);
  if (flags.fps !== undefined && !videos) throw invalidArgument('--fps needs --video.');
  if (videos && videos.paths.length > 1) throw invalidArgument('marrow animate takes one --video at a time.');
  const options = {
    motions: motions.join().toLowerCase().split(',').filter(Boolean) as MotionName[],
    video: videos && { frames: [] },
    without:
      flags.without === undefined
        ? undefined
        : resolveTerms(flags.without.split(',') as FitTerm[], '--without'),
    clip: flags.clip,
    take: flags.take,
    time: numberOf(flags.time) as number | undefined,
    rootMotion: 'root-motion' in flags,
    armSpacing: numberOf(flags['arm-spacing']) as number | undefined,
  };
  checkAnimateOptions({ ...options, format: outputOf(flags).format }, (name) =>
    name === 'motions' ? '--motion' : `--${name.replace(/[A-Z]/, '-$&').toLowerCase()}`,
  );
  return { ...parseBatch({ verb: 'animate', options }, files, flags), videos };
}

/** The first file is the model, and any others are its frames. */
function parseDiscover(tokens: Token[], flags: Flags): Batch {
  const [paths, given] = takeList(tokens, 'video', () => true);
  const files = given.length === 0 && paths.length > 1 ? paths.splice(-1) : framesAmong(given);
  const frames = files.splice(1);
  if (frames.length > 0 && paths.length > 0) throw invalidArgument('Give frames or --video, not both.');
  const { up, front, influences, detail } = parseRigOptions(flags);
  const options = { up, front, influences, detail, frames, fps: fpsOf(flags) };
  return { ...parseBatch({ verb: 'discover', options }, files, flags), videos: videosOf(paths, flags) };
}

function parsePicture(files: string[], { output, ...flags }: Flags): Batch {
  if (output !== undefined && extname(output).toLowerCase() !== '.png')
    throw invalidArgument(`The picture is a PNG: "${output}" must end in .png.`);
  if (output === undefined && flags['out-dir'] === undefined)
    throw invalidArgument('Say where to write: -o OUT.png, or --out-dir DIR.');
  const { up, front } = parseRigOptions(flags);
  const options = { up, front, size: resolveSize(numberOf(flags.size), '--size') };
  return parseBatch({ verb: 'picture', options }, files, { ...flags, output });
}

function parseBatch(work: Work, files: string[], flags: Flags): Batch {
  if (files.length === 0) throw invalidArgument(`marrow ${work.verb} needs at least one file.`);
  const destination = destinationOf(flags, files);
  return {
    ...work,
    files: 'directory' in destination ? files.flatMap(modelsAt) : files,
    destination,
    output: outputOf(work.verb === 'picture' ? {} : flags),
    jobs: wholeNumber(flags, 'jobs', 1) ?? defaultJobs(),
    threads: wholeNumber(flags, 'threads', 1),
    json: 'json' in flags,
    skipExisting: 'skip-existing' in flags,
  };
}

/** Throws INVALID_ARGUMENT for a wrong call. */
export function parseCommand(args: string[]): Command {
  const { values, positionals, tokens } = parseArgs({
    args,
    options: ALL_FLAGS,
    strict: false,
    tokens: true,
  });
  const [verb, ...files] = positionals;
  // The h in a file name such as -dash.glb is no call for help.
  const asksForHelp = tokens.some(
    (token) => token.kind === 'option' && token.name === 'help' && /^(-h$|--)/.test(args[token.index] ?? ''),
  );
  if (asksForHelp || verb === 'help') return { verb: 'help' };
  if (values.version && verb === undefined) return { verb: 'version' };
  if (!isVerb(verb)) {
    throw invalidArgument(
      `${verb === undefined ? 'Give a command' : `There is no command "${verb}"`}. Use rig, skin, animate, discover, picture or serve.`,
    );
  }
  const flags = checkFlags(tokens, verb);
  if (verb === 'rig' || verb === 'skin')
    return parseBatch({ verb, options: parseRigOptions(flags) }, files, flags);
  if (verb === 'animate') return parseAnimate(tokens, flags);
  if (verb === 'discover') return parseDiscover(tokens, flags);
  if (verb === 'picture') return parsePicture(files, flags);
  if (files.length > 0) throw invalidArgument('marrow serve takes no files. Drop them on the page.');
  return { verb, port: wholeNumber(flags, 'port', 0, 65_535), open: 'open' in flags };
}
