/** Warnings as data, and the one table of their sentences. docs/notices.md lists the codes. */

export type NoticeValues = Record<string, string | number | string[]>;

export interface Notice<Code extends string = NoticeCode> {
  /** Stable across versions, unlike the sentence. */
  code: Code;
  /** The names of the joints that it concerns. */
  joints: string[];
  values: NoticeValues;
}

/** What an interface calls one of the library's options or verbs: a flag, say, or a control. */
export type Naming = (name: string) => string;

type Sentence = (values: NoticeValues, name: Naming, joints: string[]) => string;
type Value = NoticeValues[string] | undefined;

const CHECK_JOINTS = 'Check its joints before you use them.';
const SAVE_AS_PNG = 'Save it as PNG or JPEG.';
const MAX_CLIPS_NAMED = 5;

const listOf = (value: Value) => [value ?? []].flat().map(String);
const pick = (key: Value, phrases: Record<string, string>) => phrases[String(key)];
const capitalised = (text: Value) => String(text).replace(/^./, (first) => first.toUpperCase());
const quoted = (name: Value) => `"${String(name).replace(/^(.{60}).+/su, '$1...')}"`;
const namesOf = (names: string[]) =>
  names.map((name) => (name ? quoted(name) : 'one without a name')).join(', ');
const inVideo = (video: Value) => (video === undefined ? '' : `"${video}": `);

function clipsOf({ clips }: NoticeValues): string {
  const more = listOf(clips).length - MAX_CLIPS_NAMED;
  return `${namesOf(listOf(clips).slice(0, MAX_CLIPS_NAMED))}${more > 0 ? ` and ${more} more` : ''}.`;
}

const sceneryOf = ({ count, kind }: NoticeValues) =>
  kind === 'base'
    ? 'Some of its faces are a floor or a base.'
    : `${count} of its splats are ${kind === 'floor' ? 'floor or floaters' : 'apart from the figure'}.`;

function fallbackOf({ fallback, product }: NoticeValues): string {
  const maker = fallback === 'humanoid' ? 'the humanoid networks' : 'the geometric method';
  return `so ${maker} made the ${product === 'guesses' ? 'guesses of body, up and front' : product}.`;
}

const WARNINGS = {
  // Reading a file
  SEVERAL_MODELS: ({ count, file }) =>
    `There are ${count} models; "${file}" is used. Give one alone to choose it.`,
  SEVERAL_SCENES: () => 'It has several scenes; only the default one is rigged.',
  SEVERAL_CHARACTERS: ({ count }, name) =>
    `It has ${count} characters, and each is done. The report is of the main one. Give ${name('character')} to choose one.`,
  SIDE_FILE_MISSING: ({ role, file, reason }) =>
    `Its ${role} "${file}" ${pick(reason, {
      absent: 'is missing',
      outside: "is outside the model's folder, where Marrow does not look",
      url: 'is a URL, which Marrow never fetches',
    })}. Put the file beside the model, or drop them together.`,
  SIDE_FILE_LFS_POINTER: ({ role, file }) =>
    `Its ${role} "${file}" is a Git LFS pointer. Run "git lfs pull".`,
  SIDE_FILE_UNREADABLE: ({ cause }) => String(cause),
  TOO_MANY_SIDE_FILES: () => 'Further files are missing or left out.',
  TEXTURE_FORMAT: ({ file }) => `Its texture "${file}" is in a format that glTF cannot hold. ${SAVE_AS_PNG}`,
  TEXTURE_DAMAGED: () => 'An embedded texture is damaged, and is left out.',
  TEXTURE_DROPPED: ({ file, map }) =>
    `The texture ${quoted(file)} is left out: glTF has no place for ${map}.`,
  TEXTURE_NEEDS_EXTENSION: ({ extension }) =>
    `Some of its textures show only in viewers that support ${extension}.`,
  MAP_UNREADABLE: ({ map }) =>
    `Its map of ${map} is left out, as it is damaged, of over 8,192 pixels a side, or neither PNG nor JPEG.`,
  SPECULAR_DROPPED: () => 'Its specular and gloss maps are left out.',
  SURFACES_DROPPED: ({ kind }) => `Its ${kind} surfaces are left out. Convert them to polygons to keep them.`,
  FACES_DROPPED: () => 'Faces with fewer than three corners are left out.',
  FACE_ATTRIBUTES_MISSING: () => 'Some faces use texture coordinates or normals that the file lacks.',
  IN_BETWEENS_DROPPED: () => 'Its blend shapes lose their in-between shapes.',
  HARMONICS_DROPPED: () =>
    'Its spherical harmonics above degree 3 are dropped, as glTF has no place for them.',
  SPLATS_HIDDEN: ({ count }) => `Splats with numbers that are not finite are hidden: ${count} of them.`,
  TOO_MANY_NOTICES: () => 'Further warnings are left out.',

  // The file's own rig
  SKELETON_REPLACED: ({ count }, name) =>
    `Its own skeleton of ${count} joints is replaced. Use ${name('skin')} to keep it.`,
  CLIPS_DROPPED: (values) =>
    `These clips animate only another old skeleton and are dropped: ${clipsOf(values)}`,
  CLIP_CHANNELS_DROPPED: (values) =>
    `These clips lose their channels for the old skeleton and keep the rest: ${clipsOf(values)}`,
  CLIPS_OVERRIDDEN: (values) => `Meshes now follow the skeleton, not these clips: ${clipsOf(values)}`,
  VRM_DATA_DROPPED: () =>
    'Its VRM data is dropped, as only a VRM holds it. Write a .vrm to keep its expressions and materials.',
  SKINS_DROPPED: ({ skins }) =>
    `Skins of another skeleton are dropped, and their meshes now follow the first: ${namesOf(listOf(skins))}. Export each character on its own to keep them.`,
  NOT_IN_BIND_POSE: () =>
    'Its skeleton is stored away from its bind pose. The weights are made in the bind pose.',
  SAVED_WORK_CHANGED: () =>
    'Another program changed its rig after Marrow saved it, so only its skeleton, weights and clips are used.',
  // Version 1 of saved work holds sentences, in which backticks mark the names of options and verbs.
  SAVED_SENTENCE: ({ text }, name) => String(text).replace(/`([a-z ]+)`/g, (_, word) => name(word)),

  // The skeleton
  NOT_A_CHARACTER: ({ reason }) =>
    `This may not be a character: ${pick(reason, {
      flat: 'it is mostly flat',
      limbless: 'no pair of limbs was found',
      object: 'it looks like an object',
    })}. ${CHECK_JOINTS}`,
  NOT_A_HUMANOID: () => 'It was rigged as a humanoid, but does not look like one. Check its joints.',
  LOW_CONFIDENCE: ({ doubt }, name) =>
    `This rig may not be ready to use. ${pick(doubt, {
      orientation: `Which way it stands is unclear: check ${name('up')} and ${name('front')}`,
      body: `Whether it is a humanoid is unclear: check ${name('body')}`,
      limbs: `How many legs and wings it has is unclear: check ${name('plan')}`,
      joints: 'Some joints were hard to place: check them',
      parts: 'Its parts were hard to tell apart: check what each limb moves',
      stretch: 'Its surface stretches when it moves: play a walk, and look between the limbs and the body',
      prop: 'Something that it holds may bend: check its hands',
      base: 'It may stand on a base that moves with it: check its feet',
    })}.`,
  PARTS_FAR_APART: () =>
    'The model has parts far apart, and they were rigged as one body. Remove anything that is not the character.',
  FITTED_BY_SHAPE: ({ reason }) =>
    reason === 'names'
      ? "The skeleton's names do not tell its arms and legs, so it was fitted by shape. Check its joints."
      : 'The given skeleton was fitted by its shape alone. Check its joints.',
  JOINTS_CARRIED: ({ fit }) =>
    fit === 'poor'
      ? `Its shape is far from the rigged model's, so the joints could only be carried roughly. ${CHECK_JOINTS}`
      : "Its proportions are not the rigged model's, so the joints moved with the surface.",
  SKELETON_NOT_STANDARD: () =>
    "Its skeleton is not Marrow's standard one, so it keeps its own names, bones, axes and pose.",
  RESCALED: ({ scale }, name) =>
    `Its size cannot be in metres, so it is scaled by ${Number(Number(scale).toPrecision(3))}. Give ${name('height')} to choose its size.`,
  OPTIONS_IGNORED: ({ options, reason }, name) => {
    const list = new Intl.ListFormat('en-GB').format(listOf(options).map(name));
    return `The ${listOf(options).length > 1 ? `options ${list} were` : `option ${list} was`} ignored: ${pick(
      reason,
      {
        creature: 'a creature does not have the standard humanoid skeleton',
        geometric: 'the geometric method does not fit the standard humanoid skeleton',
        tokens: 'the token method does not fit the standard humanoid skeleton',
        humanoid: 'it is for a creature, and this is a humanoid',
        'not-auto': 'only the automatic method keeps to a plan',
        'not-tokens': 'only the token method varies its number of joints',
        'not-cut': 'only a mesh that the networks rig is cut',
        skeleton: 'a given skeleton keeps its own joints',
        like: 'it takes the joints of the rigged model as they are',
        skin: 'skinning leaves the skeleton and the model as they are',
      },
    )}.`;
  },

  // The skin
  PARTS_FUSED: ({ part, other, surface }) =>
    `${capitalised(part)} is fused to ${other}, so ${
      surface === 'splats'
        ? 'a hole will show where they part. Scan'
        : 'the surface between them will stretch. Model'
    } them apart.`,
  CUT_FREE: ({ kind, part }) =>
    `${pick(kind, {
      limb: `${capitalised(part)} was fused to what it touched`,
      prop: `A rigid part on ${part} was fused to the body`,
      base: 'The feet were fused to the base',
    })}, so the mesh is cut and closed there.`,
  SCENERY_DROPPED: () => 'Its floor or base is left out.',
  SURFACE_STRETCHES: ({ part }) => `The surface will stretch where ${part} bends.`,
  JOINT_OUTSIDE: ({ part }) => `The joint of ${part} lies outside the body. Move it inside.`,
  SCENERY_HELD: (values, _, [joint]) => `${sceneryOf(values)} They stay still, on the joint ${joint}.`,
  SCENERY_MOVES: (values) =>
    `${sceneryOf(values)} They follow the root, as its skeleton has no joint that stays still.`,
  NO_CORRECTIVES: () => 'Splats have no shapes, so it gets no correctives.',
  MESH_INSTANCED: ({ mesh }) => `${mesh} is instanced, so it was left unskinned.`,

  // The networks
  RUNTIME_NOT_LOADED: (values) => `ONNX Runtime did not load (${values.cause}), ${fallbackOf(values)}`,
  NETWORK_NOT_LOADED: (values) =>
    `The ${values.network} network did not load (${values.cause}), ${fallbackOf(values)}`,
  NETWORK_FAILED: (values) => `The ${values.network} network failed (${values.cause}), ${fallbackOf(values)}`,
  NETWORKS_OUT_OF_MEMORY: (values) => `There is not enough memory for the networks, ${fallbackOf(values)}`,
  WEBGPU_FAILED: ({ cause }) => `WebGPU failed (${cause}), so the networks went on with WASM.`,

  // Clips, videos and discovery
  BONES_UNMAPPED: ({ bones }) => `These bones of the clip drive no joint: ${listOf(bones).join(', ')}.`,
  TEXTURE_NOT_DRAWN: () => 'A texture cannot be read, so its parts are plain.',
  FRAMES_UNMATCHED: ({ video, count, first }) =>
    `${inVideo(video)}The model does not match ${count} of the video's frames, from frame ${first}. Check the clip there.`,
  POOR_FIT: (_values, _name, [from, to]) =>
    `The fit stays poor between "${from}" and "${to}". The body may bend there: add a joint.`,
  MOTION_UNEXPLAINED: () => 'Joints repeat little of this motion. It may be cloth, or a change of shape.',

  // Writing FBX and VRM
  OVER_BUDGET: ({ triangles }, name) =>
    `It keeps ${triangles} triangles, which is more than ${name('triangles')} allows: its pieces and materials need them.`,
  HAS_LEVELS: (_, name) =>
    `It has lower levels of detail already. ${name('triangles')} leaves them as they are, and ${name('lods')} adds none.`,
  TEXTURE_NOT_SCALED: () => `A texture that cannot be read keeps its size. ${SAVE_AS_PNG}`,
  FBX_POINTS_DROPPED: () => 'Its points and lines are left out of the FBX.',
  FBX_CAMERAS_DROPPED: () => 'Its cameras and lights are left out of the FBX.',
  FBX_EXTENSION_DROPPED: ({ extension }) => `FBX cannot hold the material extension ${quoted(extension)}.`,
  FBX_TEXTURE_DROPPED: () => `A texture that cannot be made a PNG is left out of the FBX. ${SAVE_AS_PNG}`,
  FBX_MAP_NOT_BAKED: () =>
    'A map that is damaged, or of over 8,192 pixels a side, goes into the FBX without its tint or strength, or is left out.',
  VRM_NO_AUTHOR: ({ author }, name) =>
    `A VRM needs an author, so it says "${author}". Give ${name('author')}.`,
  VRM_PERSONAL_LICENCE: (_, name) =>
    `Its terms allow only the author to use it. Give ${name('licence')} to allow more.`,
  VRM_NO_EXPRESSIONS: () =>
    'It cannot blink or move its lips in an avatar app without blend shapes named blink and aa.',
  VRM_NO_SPRINGS: () =>
    'Nothing on it swings in an avatar app, as it has no loose chain of joints, such as hair or a skirt.',
  VRM_0_DROPPED: () => 'Its VRM 0.x springs are not carried into VRM 1.0.',
  VRM_RESCALED: ({ scale }) =>
    `Its size cannot be in metres, so the VRM scales it by ${Number(scale).toFixed(6)}.`,
  VRM_TEXTURE_UNSUPPORTED: () =>
    `A texture cannot be made a PNG, so avatar apps may not show it. ${SAVE_AS_PNG}`,
} satisfies Record<string, Sentence>;

/** The reasons of the errors that name an option or a verb. Any other error has its sentence where it is thrown. */
const REASONS = {
  UNKNOWN_OPTION: ({ verb, option, known }, name) =>
    `${name(`${verb}`)} has no option ${name(`${option}`)}. It takes ${listOf(known).map(name).join(', ')}.`,
  WRONG_OPTION: ({ option, expected, given }, name) =>
    `${name(`${option}`)} must be ${expected}, not ${given}.`,
  OPTION_NEEDS: ({ option, needed }, name) => `${name(`${option}`)} needs ${name(`${needed}`)}.`,
  OPTION_ONLY_FOR: ({ option, file }, name) => `${name(`${option}`)} is only for ${file}.`,
  OPTIONS_CLASH: ({ option, other }, name) => `Give ${name(`${option}`)} or ${name(`${other}`)}, not both.`,
  NO_SUCH_CHARACTER: ({ count }, name) =>
    count === 1
      ? `It has one character, so ${name('character')} can only be 1.`
      : `It has ${count} characters, so ${name('character')} must be from 1 to ${count}.`,
  LIKE_NEEDS_RIG: (_, name) =>
    `The model given as ${name('like')} is not a mesh with a skeleton and weights. Use ${name('rig')} on it first.`,
  LIKE_ELSEWHERE: (_, name) =>
    `It lies nowhere near the model given as ${name('like')}. Put it where it is worn, at that model's scale.`,
  SAME_AXIS: (_, name) => `${name('up')} and ${name('front')} must lie along different axes.`,
  NOTHING_TO_PLAY: (_, name) =>
    `Say what to play, with ${name('motions')} or ${name('clip')}, or ${name('video')}. Or give a preset, another format or a budget.`,
  NETWORKS_NEED_MEMORY: (_, name) =>
    `There is not enough memory for the networks. Close other programs, or use ${name('method')} geometric.`,
  NO_SKELETON: (_, name) =>
    `It has no skeleton to skin. Use ${name('rig')} to fit one, or export it with its armature as glTF.`,
  NO_SKIN: (_, name) =>
    `It has no skin, so none of its nodes is a joint. Blender leaves the skin out when a mesh has an Armature modifier but no weights: remove the modifier and export it again. Or use ${name('rig')} to fit a new skeleton.`,
  NO_WEIGHTS: (_, name) =>
    `It has no skeleton with weights. Use ${name('rig')} on it first, or ${name('skin')} if it has a skeleton.`,
  DISCOVERY_NEEDS_MESH: (_, name) =>
    `It is made of splats, and discovery needs a mesh. Use ${name('rig')} on it instead.`,
  VRM_NEEDS_HUMANOID: ({ plan }, name) =>
    `A VRM must be a humanoid, and this is a creature (${plan}). Write GLB or FBX, or, if it is one, rig it with ${name('body')} set to humanoid.`,
} satisfies Record<string, Sentence>;

export type NoticeCode = keyof typeof WARNINGS;
export type Reason = Notice<NoticeCode | keyof typeof REASONS>;

const SENTENCES: Record<Reason['code'], Sentence> = { ...WARNINGS, ...REASONS };

export const NOTICE_CODES = Object.freeze(Object.keys(WARNINGS)) as readonly NoticeCode[];

export function notice<Code extends Reason['code']>(
  code: Code,
  values: NoticeValues = {},
  joints: string[] = [],
): Notice<Code> {
  return { code, joints, values };
}

/** A notice's sentence. By default it names options and verbs as the library does. */
export function describeNotice(
  { code, values, joints }: Reason,
  naming: Naming = (name) => `\`${name}\``,
): string {
  // A saved file may hold any code.
  return Object.hasOwn(SENTENCES, code) ? SENTENCES[code](values, naming, joints) : code;
}

export interface Warned {
  /** A sentence for each of `notices`. */
  warnings: string[];
  notices: Notice[];
}

export function warned(...lists: Notice<string>[][]): Warned {
  const notices = lists.flat() as Notice[];
  return { warnings: notices.map((each) => describeNotice(each)), notices };
}
