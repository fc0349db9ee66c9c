import { extname } from 'node:path';
import { parseArgs } from 'node:util';
import { invalidArgument } from '../api/errors.js';
import { type Options, RIGGER_VERBS } from '../api/options.js';
import { OUTPUT_FORMATS } from '../api/presets.js';
import { checkAnimateOptions, resolveOptions, resolveOutput } from '../api/settings.js';
import type { MotionName } from '../api/types/options.js';
import type { OutputFormat } from '../api/types/output.js';
import { type Flags, isVerb, parseFlags, parseValue, SYNTAX, type Token, takeList, VERBS } from './flags.js';
import { clipsAt, expandWildcards, framesAmong, modelsAt, readBoneMap } from './inputs.js';
import { defaultJobs } from './machine.js';
import type { VideoFiles } from './videos.js';

export interface Batch {
  verb: Exclude<keyof typeof VERBS, 'serve'>;
  files: string[];
  /** For the library's verb of the same name. */
  options: Options;
  extension: OutputFormat | 'png';
  destination: { file: string } | { directory: string };
  videos?: VideoFiles;
  jobs: number;
  threads?: number;
  json?: boolean;
  skipExisting?: boolean;
  force?: boolean;
}

export interface Serve {
  verb: 'serve';
  port?: number;
  open?: boolean;
}

export type Command = Batch | Serve | { verb: 'help' } | { verb: 'version' };

/** The extension of `-o` picks the format, before a preset does. */
function extensionOf(verb: Batch['verb'], { output, ...flags }: Flags): Batch['extension'] {
  const named = output === undefined ? undefined : (extname(output).slice(1).toLowerCase() as OutputFormat);
  if (verb === 'picture') {
    if (named === undefined || String(named) === 'png') return 'png';
    throw invalidArgument(`The picture is a PNG: "${output}" must end in .png.`);
  }
  if (named !== undefined && !OUTPUT_FORMATS.includes(named))
    throw invalidArgument(`"${output}" must end in .glb, .fbx, .vrm or, for splats, .ply.`);
  if (named && flags.format && named !== flags.format)
    throw invalidArgument(`--format is ${flags.format}, but "${output}" ends in .${named}.`);
  return resolveOutput({ ...flags, format: named ?? flags.format }).format;
}

function destinationOf({ output, outDir }: Flags, files: string[], extension: string): Batch['destination'] {
  if (output && outDir) throw invalidArgument('Give -o or --out-dir, not both.');
  if (outDir) return { directory: outDir };
  if (!output) throw invalidArgument(`Say where to write: -o OUT.${extension}, or --out-dir DIR.`);
  if (files.length > 1) throw invalidArgument('-o takes one input file. Use --out-dir for several.');
  return { file: output };
}

function videosOf(paths: string[], { fps, depth }: Flags): VideoFiles | undefined {
  if (paths.some((path) => /\.(png|jpe?g)$/i.test(path)))
    throw invalidArgument('--video takes the folder that holds the frames, not the frames themselves.');
  if (depth !== undefined && paths.length !== 1) throw invalidArgument('--depth needs one --video.');
  return paths.length > 0 ? { paths, fps, depth } : undefined;
}

function parseBatch(verb: Batch['verb'], files: string[], flags: Flags, videos?: VideoFiles): Batch {
  const extension = extensionOf(verb, flags);
  // A job opens the videos, and passes them in place of their paths.
  const given = { ...flags, format: extension, video: videos && { frames: [] } };
  const options: Options = Object.fromEntries(RIGGER_VERBS[verb].options.map((name) => [name, given[name]]));
  resolveOptions(options);
  if (verb === 'animate') checkAnimateOptions(options);
  if (files.length === 0) throw invalidArgument(`marrow ${verb} needs at least one file.`);
  const destination = destinationOf(flags, files, extension);
  const { jobs = defaultJobs(), threads, json, skipExisting, force } = flags;
  const models = 'directory' in destination ? files.flatMap(modelsAt) : files;
  return {
    verb,
    files: models,
    options,
    extension,
    destination,
    videos,
    jobs,
    threads,
    json,
    skipExisting,
    force,
  };
}

const valuesOf = (tokens: Token[], flag: string) => takeList(tokens, flag, () => false)[0];

/** `--motion` may be repeated, and takes several names, between spaces or commas. */
function parseAnimate(tokens: Token[], flags: Flags): Batch {
  // A file's name has an extension, which ends the list.
  const [names, files] = takeList(tokens, 'motion', (word) => !/[./\\]/.test(word));
  const videos = videosOf(valuesOf(tokens, 'video'), flags);
  if (flags.fps !== undefined && !videos) throw invalidArgument('--fps needs --video.');
  if (videos && videos.paths.length > 1) throw invalidArgument('marrow animate takes one --video at a time.');
  const motions = parseValue('motions', names.join()) as MotionName[];
  const [clip, ...clipFiles] = valuesOf(tokens, 'clip').flatMap(expandWildcards).flatMap(clipsAt);
  const take = flags.take && valuesOf(tokens, 'take');
  const [boneMap, clipMap] = ['bone-map', 'clip-map'].map(
    (flag) => valuesOf(tokens, flag).map(readBoneMap)[0],
  );
  return parseBatch(
    'animate',
    files.flatMap(expandWildcards),
    { ...flags, motions, clip, clipFiles, take, boneMap, clipMap },
    videos,
  );
}

/** The first file is the model, and any others are its frames. */
function parseDiscover(tokens: Token[], flags: Flags): Batch {
  const [paths, given] = takeList(tokens, 'video', () => true);
  const files =
    given.length === 0 && paths.length > 1 ? paths.splice(-1) : framesAmong(given.flatMap(expandWildcards));
  const frames = files.splice(1);
  if (frames.length > 0 && paths.length > 0) throw invalidArgument('Give frames or --video, not both.');
  return parseBatch('discover', files, { ...flags, frames }, videosOf(paths, flags));
}

/** Throws INVALID_ARGUMENT for a wrong call. */
export function parseCommand(args: string[]): Command {
  const { values, positionals, tokens } = parseArgs({
    args,
    options: SYNTAX,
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
      `${verb === undefined ? 'Give a command' : `There is no command "${verb}"`}. Use one of ${Object.keys(VERBS).join(', ')}.`,
    );
  }
  const flags = parseFlags(tokens, verb);
  if (verb === 'animate') return parseAnimate(tokens, flags);
  if (verb === 'discover') return parseDiscover(tokens, flags);
  if (verb !== 'serve') return parseBatch(verb, files.flatMap(expandWildcards), flags);
  if (files.length > 0) throw invalidArgument('marrow serve takes no files. Drop them on the page.');
  return { verb, port: flags.port, open: flags.open };
}
