/**
 * Every option and verb. The library's types, checks and defaults, the command's flags and help, and the page's
 * controls all come from these tables.
 */
import { invalidArgument } from './errors.js';
import { LICENCE_NAMES } from './licences.js';
import { MOTION_NAMES } from './motions.js';
import { type Notice, notice } from './notices.js';
import {
  between,
  callback,
  checkValue,
  data,
  list,
  NAME,
  type OptionSpec,
  type OptionType,
  oneOf,
  oneOrMore,
  SIGNAL,
  SWITCH,
  someOf,
  TEXT,
  wholeNumber,
} from './option-types.js';
import { PLANS, type Plan } from './plans.js';
import { OUTPUT_FORMATS, PRESETS } from './presets.js';
import type { AssetUrls, ClipInput, Input, Progress, Video } from './types/calls.js';
import type { LicenceName, LicenceTerms, PresetName } from './types/output.js';
import type { BoneMap, Clip, Pose, Vector } from './types/rig.js';

const AXIS = {
  ...oneOf(['+x', '-x', '+y', '-y', '+z', '-z']),
  argument: 'AXIS',
  labels: { '+x': '+X', '-x': '−X', '+y': '+Y', '-y': '−Y', '+z': '+Z', '-z': '−Z' },
};

// biome-ignore format: a table
export const OPTIONS = {
  signal: SIGNAL,
  onProgress: callback<Progress>(),

  assets: data<AssetUrls>(),
  /**
   * Where the networks run. `auto` takes WebGPU where a quick probe shows it ahead, and `webgpu` on any adapter.
   * Both fall back to WASM.
   */
  backend: oneOf(['auto', 'webgpu', 'wasm']),
  /** Starts the worker at once, and loads in it what every rig needs. */
  preload: SWITCH,
  /**
   * How many threads the networks get on WASM, up to 2. The rig is the same for any number. Default: half the
   * cores. A page gets one unless it is cross-origin isolated.
   */
  threads: { ...wholeNumber(1), argument: 'N',
    help: "Threads for each file's networks, up to 2. Default: the cores that --jobs leaves." },

  /** By default the preset's, or else `glb`. */
  format: { ...oneOf(OUTPUT_FORMATS), argument: 'FORMAT', help: "For --out-dir. Default: the preset's, or glb." },
  /** Sets the format, and the defaults of `names`, `rest`, `twist` and `upright`, for a destination. See `PRESETS`. */
  for: { ...oneOf(Object.keys(PRESETS) as PresetName[]), argument: 'PRESET',
    help: 'Sets the format, names, axes, units, root bone, origin and rest pose. Any other option wins over it.' },
  /** A VRM's name. By default the model file's. */
  title: { ...TEXT, argument: 'TEXT', help: "A VRM's name. Default: the file's." },
  /** A VRM's author. */
  author: { ...TEXT, argument: 'TEXT', help: "A VRM's author." },
  /** A VRM's terms: by name, as the address of your own, or one by one. By default `personal`. */
  licence: { ...data<LicenceName | `https://${string}` | `http://${string}` | LicenceTerms>(), argument: 'TERMS',
    help: `A VRM's terms: ${LICENCE_NAMES.join(', ')}, or the web address of your own. Default: personal.` },
  /** Simplifies the mesh to at most this many. */
  triangles: { ...wholeNumber(100, 100_000_000), argument: 'N',
    help: 'Simplify the mesh to at most N triangles, keeping its UV seams, weights and shapes.' },
  /** Adds this many levels of detail on the same skeleton, each with half the triangles of the last. */
  lods: { ...wholeNumber(0, 5), argument: 'N', help: 'Add N levels of detail, each with half the triangles of the last.' },
  /** Scales any larger texture down to this many pixels on its longer side. */
  textureSize: { ...wholeNumber(16, 16_384), argument: 'N', help: 'Scale textures down to at most N pixels a side.' },
  /** Rounds a GLB's meshes and clips, and stores them by `EXT_meshopt_compression`. */
  compress: { ...SWITCH, help: "Compress a GLB's meshes and clips with meshopt." },
  /** The file gets exactly these clips. Without it, the source's stay, and follow a new skeleton. */
  clips: data<readonly Clip[]>(),
  /** Stands the skeleton in this pose. The bind pose is kept too. */
  pose: data<Pose>(),
  /** Gives each vertex of a GLB its index in the rig's arrays, as the attribute `_VERTEX_NUMBER`. */
  numbered: SWITCH,
  /** Any JSON value, which `saved` gives back. */
  notes: data<unknown>(),
  /** Hears of what the format cannot hold, and of what was guessed. */
  onWarning: callback<string>(),
  /** The same, as data. */
  onNotice: callback<Notice>(),

  /** In a file with several, counted from 1. By default `open` takes the main one, and a verb from file to file does all. */
  character: { ...wholeNumber(1), argument: 'N', help: 'Only this one of several characters in a file, counted from 1.' },

  body: { ...oneOf(['auto', 'humanoid', 'creature']), default: 'auto', argument: 'BODY',
    help: 'Overrides the guess.', labels: { humanoid: 'Humanoid', creature: 'Creature' } },
  /** A creature's limbs, in place of the guess. It implies that `body`. */
  plan: { ...oneOf(['auto', ...(Object.keys(PLANS) as Plan[])]), default: 'auto', argument: 'PLAN',
    help: "Overrides the guess of a creature's limbs.", label: 'Limbs', labels: { auto: 'As it seems', ...PLANS } },
  up: { ...AXIS, help: "In the file's own axes. Guessed by default." },
  front: { ...AXIS, help: 'The way the model faces. Guessed by default.' },
  /** Joints a vertex. */
  influences: { ...oneOf([4, 8]), default: 4, argument: 'N', help: 'Joints a vertex.' },
  /** For the token method and for `discover`: from -1, for fewer joints, to 1, for more. */
  detail: { ...between(-1, 1), default: 0, argument: 'N',
    help: 'For the token method and discover: -1 for fewer joints, to 1 for more.' },
  /** `geometric` uses no network, and loads none. `tokens` generates any body's skeleton, as `auto` does a legless one's. */
  method: { ...oneOf(['auto', 'tokens', 'geometric']), default: 'auto', argument: 'METHOD',
    help: "tokens generates any body's skeleton, as auto does a legless one's. geometric uses no network.",
    menu: 'rigging', label: 'Method',
    labels: { auto: 'Automatic', tokens: 'Tokens: any body', geometric: 'Geometric: no network' } },
  /** A whole number, which decides the token method's samples. */
  seed: { ...wholeNumber(0), default: 0, argument: 'N', help: "Decides the token method's samples." },
  /** Adds shapes that keep the volume of bent elbows, knees and shoulders. */
  correctives: { ...SWITCH, default: false,
    help: 'Add morph targets that keep the volume of bent elbows, knees and shoulders.' },
  /** A glTF, GLB or FBX whose skeleton is fitted to the mesh, in place of Marrow's own. */
  skeleton: { ...data<ClipInput>(), argument: 'FILE',
    help: 'Fit the skeleton of this glTF, GLB or FBX, keeping its names, hierarchy and axes.' },
  /** A rigged model whose joints, sockets, clips and weights this one takes: it is a revision of that, or is worn by it. */
  like: { ...data<ClipInput>(), argument: 'FILE',
    help: 'Take the joints, sockets, clips and weights of this rigged model: for a revision of it, or something it wears.' },
  /** Writes the model of `like` with this one on it. */
  attach: { ...SWITCH, help: 'With --like: write that model and this piece as one file.' },
  /** Stands the model on the origin, Y up, facing +Z. */
  upright: { ...SWITCH, default: false,
    help: 'Stand the model on the origin, Y up, facing +Z. Without it the model stays put.',
    menu: 'placement', label: 'Stand on the origin, Y up, facing +Z' },
  // Beyond this range a height is a slip, and the geometry would leave the range of floats.
  /** Scales it to this many metres tall. Implies `upright`. */
  height: { ...between(1e-6, 1e6, 'a positive number of metres, such as 1.8'), argument: 'M',
    help: 'Scale it to M metres tall. Implies --upright.', menu: 'placement', label: 'Height, m' },
  /** Moves a humanoid's mesh into a T-pose or an A-pose, or stands a creature square. That becomes its bind pose. */
  rest: { ...oneOf(['keep', 't', 'a', 'stand']), default: 'keep', argument: 'POSE',
    help: "Moves a humanoid's mesh into a T-pose or an A-pose. stand brings a creature square on its legs.",
    menu: 'placement', label: 'Rest pose', labels: { keep: 'As it is', t: 'T-pose', a: 'A-pose', stand: 'Standing: a creature' } },
  /** Whose names a humanoid's joints get. `unreal` and `godot` add a root on the floor, and `godot` its axes. */
  names: { ...oneOf(['mixamo', 'unreal', 'vrm', 'godot', 'blender']), default: 'mixamo', argument: 'STYLE',
    help: "Whose names a humanoid's joints get.", menu: 'humanoid', label: 'Bone names',
    labels: { mixamo: 'Mixamo', unreal: 'Unreal', vrm: 'VRM', godot: 'Godot', blender: 'Blender' } },
  /** On each of a humanoid's hands. */
  fingers: { ...oneOf(['auto', 0, 1, 2, 3, 4, 5]), default: 'auto', argument: 'N',
    help: "On each of a humanoid's hands.",
    menu: 'humanoid', label: 'Fingers',
    labels: { auto: 'As many as it has', 0: 'None', 1: '1 on each hand', 2: '2 on each hand', 3: '3 on each hand',
      4: '4 on each hand', 5: '5 on each hand' } },
  /** Adds twist bones to a humanoid's upper arms, forearms and thighs. */
  twist: { ...SWITCH, default: false, help: "Add twist bones to a humanoid's upper arms, forearms and thighs.",
    menu: 'humanoid', label: 'Twist bones in arms and thighs' },

  /**
   * Cuts limbs, props and a base free where they are fused to something that they must leave. `auto` does so for
   * any model but bare arrays, whose caller would have to apply `Rig.meshChanges`.
   */
  separate: { ...oneOf(['auto', 'on', 'off']), default: 'auto', argument: 'WHEN',
    help: 'off leaves the mesh uncut where a limb, a prop or a base is fused to it.',
    menu: 'rigging', label: 'Cut fused parts free', labels: { auto: 'Yes', off: 'No' } },
  /** `drop` leaves a mesh's floor or plinth out. Otherwise it stays, and stays still. */
  scenery: { ...oneOf(['keep', 'drop']), default: 'keep', argument: 'WHAT',
    help: "drop leaves a mesh's floor or plinth out.",
    menu: 'rigging', label: 'Floor or plinth', labels: { keep: 'Keep', drop: 'Leave out' } },
  /** Adds joints that hold no weight to the hands, the head and the back, to attach things to. */
  sockets: { ...SWITCH, default: false, help: 'Add empty attachment bones to the hands, head and back.',
    menu: 'rigging', label: 'Sockets on the hands, head and back' },

  /** A point for the knee or the elbow to face. */
  pole: data<Vector>(),
  /** Whether the feet stay put while the hips or the trunk move. True by default. */
  plantFeet: SWITCH,
  /** Whether joints keep within their limits. True by default. */
  limits: SWITCH,
  /** Copies this side to the other, in place of flipping the whole pose. */
  from: oneOf(['left', 'right']),
  loops: SWITCH,

  /** `all` stands for every move that suits the body. */
  motions: { ...someOf(['all', ...MOTION_NAMES]), flag: 'motion', repeats: true, argument: 'NAME...',
    help: 'Built-in moves, made for the body. all is every one that suits it, and range a range-of-motion test.' },
  clip: { ...data<ClipInput>(), argument: 'FILE', repeats: true, help: 'Retarget the clips of an FBX, BVH, GLB or glTF file, or of a folder of them. It may be repeated.' },
  /** More files like `clip`. */
  clipFiles: list(data<ClipInput>(), 'a list of files'),
  /** The take to use, or several. By default, all of them. */
  take: { ...oneOrMore(NAME), argument: 'NAME', repeats: true, help: 'Only this one of its clips. It may be repeated.' },
  /** Corrects which of the rig's joints is which bone of a humanoid. */
  boneMap: { ...data<BoneMap>(), argument: 'FILE',
    help: 'JSON that says which joint of the rig is which bone, such as {"leftUpperArm": "Bone.012"}.' },
  /** The same for the clip's skeleton. */
  clipMap: { ...data<BoneMap>(), argument: 'FILE', help: "The same for the clip's skeleton." },
  /**
   * For a PLY, which holds one pose: how many seconds into the clip that is. With nothing else to play, the clip
   * is the file's own, and `take` chooses among several.
   */
  time: { ...between(0, Number.MAX_VALUE, 'a number of seconds, from 0'), default: 0, argument: 'SECONDS',
    help: "For a .ply: the moment to pose the splats in. Without --motion or --clip, the clip is the file's own." },
  /** Lets the body travel. By default it stays in place. */
  rootMotion: { ...SWITCH, default: false, help: 'Let the body travel. Without it the clips play in place.' },
  /** Degrees to hold the arms further from the body, from -45 to 90. */
  armSpacing: { ...between(-45, 90), default: 0, argument: 'DEGREES',
    help: 'Hold the arms further from the body: -45 to 90.' },
  /** How many times as fast the clips play. */
  speed: { ...between(0.25, 4), default: 1, argument: 'N', help: 'How many times as fast the clips play: 0.25 to 4.' },
  /** Of built-in moves: how widely a loop swings, and how briskly any other goes. */
  energy: { ...between(0.25, 2), default: 1, argument: 'N', help: 'How lively built-in moves are: 0.25 to 2.' },
  /** Of built-in gaits, beside the usual. */
  stride: { ...between(0.5, 1.5), default: 1, argument: 'N', help: "The length of built-in gaits' steps: 0.5 to 1.5." },
  /** Swaps left and right. */
  mirror: { ...SWITCH, default: false, help: 'Swap left and right in the clips.' },
  /** Writes only the skeleton and the clips that are added or given, as a GLB or an FBX. */
  clipsOnly: { ...SWITCH, help: 'Write the skeleton and the new clips, without the mesh.' },

  video: { ...data<Video>(), argument: 'FILE', repeats: true,
    help: 'A video made from the picture: a folder of PNG or JPEG frames, or a file that ffmpeg reads. Its camera is found, and its root motion kept.' },
  /** Terms to leave out of the fit. */
  without: {
    ...someOf(['colour', 'silhouette', 'flow', 'joint-tracks', 'vertex-tracks', 'depth', 'smoothness', 'limits', 'feet']),
    argument: 'TERM,...', help: 'Terms to leave out of the fit to a video.' },
  videos: data<readonly Video[]>(),
  /** The model in other poses, with the same vertices in the same order. */
  frames: data<readonly Input[]>(),
  /** Of `frames`. 30 by default. */
  fps: { ...between(0.001, 1000, 'a number above 0, and at most 1000'), default: 30, argument: 'N',
    help: 'The rate of a folder or of FRAMEs. If given, a file is sampled at it.' },
  /** Of the square, in pixels: 256 to 2,048. 1,024 by default. */
  size: { ...wholeNumber(256, 2048), default: 1024, argument: 'N', help: 'Pixels a side: 256 to 2048.' },
} satisfies Record<string, OptionSpec>;

type Table = typeof OPTIONS;
export type OptionName = keyof Table;
export type Options = { [Name in keyof Table]?: Table[Name] extends OptionType<infer Value> ? Value : never };

export const FIT_TERMS = OPTIONS.without.choices;

export const RIGGER_OPTIONS = ['assets', 'backend', 'threads', 'preload'] as const;

const BUDGET = ['triangles', 'lods', 'textureSize', 'compress'] as const;
export const OUTPUT = ['format', 'for', 'title', 'author', 'licence', ...BUDGET] as const;
const SKIN = ['influences', 'method', 'seed', 'correctives'] as const;
const SKELETON = [
  'skeleton',
  'detail',
  'upright',
  'height',
  'rest',
  'names',
  'fingers',
  'twist',
  'sockets',
] as const;
const RIG = ['for', 'body', 'plan', 'up', 'front', 'separate', 'scenery', ...SKIN, ...SKELETON] as const;
const MOTION = ['rootMotion', 'armSpacing', 'speed', 'mirror'] as const;
const MOVES = [...MOTION, 'energy', 'stride'] as const;
const CLIPS = ['clip', 'clipFiles', 'take', 'boneMap', 'clipMap'] as const;
const DISCOVER = ['frames', 'fps', 'videos', 'up', 'front', 'influences', 'detail'] as const;

/** `position` is how many arguments come before the options. */
const verb = <const Name extends OptionName = never>(position: number, ...options: Name[]) => ({
  position,
  options: [...options, 'signal' as const, 'onProgress' as const],
});

export const CHARACTER_VERBS = {
  rig: verb(0, ...RIG, 'like'),
  skin: verb(0, ...RIG),
  reweight: verb(1, ...SKIN),
  mesh: verb(0),
  pose: verb(1),
  export: verb(0, ...OUTPUT, 'clips', 'clipsOnly', 'pose', 'notes', 'numbered', 'onWarning', 'onNotice'),
  reach: verb(3, 'pole', 'plantFeet', 'limits'),
  lookAt: verb(2),
  limit: verb(1),
  plantFeet: verb(2),
  mirrorPose: verb(1, 'from'),
  completePose: verb(1),
  completeClip: verb(1),
  previewJoints: verb(1),
  editJoints: verb(1, ...SKIN),
  touchWeights: verb(1),
  previewTouches: verb(1),
  select: verb(1),
  revise: verb(1, ...RIG.filter((name) => name !== 'skeleton')),
  carry: verb(2),
  setCorrectives: verb(1),
  setRig: verb(1),
  saved: verb(0),
  authorship: verb(0),
  ownClips: verb(0),
  motions: verb(0),
  motion: verb(1, ...MOVES),
  retarget: verb(1, ...MOTION, 'take', 'clipMap'),
  splitClips: verb(1),
  boneMap: verb(0),
  setBoneMap: verb(1),
  clipFromPoses: verb(2, 'loops'),
  picture: verb(0, 'size'),
  followVideo: verb(1, 'without'),
  discover: verb(0, ...DISCOVER),
};

/** Those with a `usage` are also the command's. */
export const RIGGER_VERBS = {
  open: verb(1, 'character'),
  setBackend: verb(1),
  rig: {
    ...verb(1, ...OUTPUT, 'character', ...RIG, 'like', 'attach'),
    usage: { 'FILE... (-o OUT | --out-dir DIR)': 'Fit a skeleton and weights. An existing rig is replaced.' },
  },
  skin: {
    ...verb(1, ...OUTPUT, 'character', ...RIG),
    usage: {
      'FILE... (-o OUT | --out-dir DIR)':
        "Compute weights for the file's own skeleton. Options that would change it or the mesh are ignored.",
    },
  },
  animate: {
    ...verb(
      1,
      ...OUTPUT,
      'character',
      'motions',
      ...CLIPS,
      'clipsOnly',
      'time',
      ...MOVES,
      'video',
      'without',
    ),
    usage: {
      'RIGGED... (-o OUT | --out-dir DIR) [--motion NAME... | --clip FILE | --video FILE]':
        'Add clips to a rigged GLB, FBX or VRM, or only convert it or lighten it. Its rig is kept.',
    },
  },
  picture: {
    ...verb(1, 'up', 'front', 'size'),
    usage: { 'FILE -o OUT.png': 'Draw the view to give an image-to-video generator.' },
  },
  discover: {
    ...verb(1, ...OUTPUT, ...DISCOVER),
    usage: {
      'FRAME... -o OUT':
        'Find a rig and a clip from one mesh in many poses. The first is the rest pose. One file alone gives its own animations.',
      'FILE --video FILE... -o OUT': 'The same from videos.',
    },
  },
};

/** Refuses an option that `verb` does not take, or a wrong value. One that is undefined counts as absent. */
export function checkOptions(verb: string, known: readonly OptionName[], options: unknown = {}): void {
  if (typeof options !== 'object' || options === null)
    throw invalidArgument('The options must be an object.');
  for (const [option, value] of Object.entries(options)) {
    if (value !== undefined && !known.includes(option as OptionName))
      throw invalidArgument(notice('UNKNOWN_OPTION', { verb, option, known: [...new Set(known)] }));
  }
  for (const name of known) {
    const value = Reflect.get(options, name);
    if (value !== undefined) checkValue(name, OPTIONS[name], value);
  }
}
