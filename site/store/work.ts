import type {
  BoneMap,
  CallOptions,
  Clip,
  Joint,
  MotionName,
  MotionOptions,
  NamedFile,
  Pose,
  PoseKey,
  Rig,
  RigOptions,
} from 'marrow-rig';

/** What the user has said about the model, in place of Marrow's guesses and defaults. */
export interface Choices extends Omit<RigOptions, keyof CallOptions | 'skeleton' | 'like'> {
  keepSkeleton?: boolean;
}

export interface KeyedMotion {
  kind: 'keyed';
  name: string;
  /** Earliest first, and never empty. */
  keys: PoseKey[];
  loops: boolean;
}

/** A take of an added file. With `shelf` it is also kept in the browser, for every later character. */
export interface ImportedMotion {
  kind: 'imported';
  name: string;
  files: NamedFile[];
  take: string;
  clipMap?: BoneMap;
  shelf?: { id: string; source: string };
}

/** Seconds to cut from the start and from the end. */
export type Trim = [start: number, end: number];

/** The recipe for a clip, which is made again whenever the rig changes. Its name is its identity. */
export type Motion = { trim?: Trim } & (
  | KeyedMotion
  | ImportedMotion
  | { kind: 'built-in'; name: string; move: MotionName }
  // A finished clip: the file's own, or one that was `fitted` to a video or to other evidence.
  | { kind: 'stored'; name: string; clip: Clip; fitted?: true }
);

/** How built-in and imported motions are fitted to the body. Work of version 1 has only the first two. */
export type Style = Required<Pick<MotionOptions, 'rootMotion' | 'armSpacing'>> &
  Pick<MotionOptions, 'speed' | 'energy' | 'stride' | 'mirror'>;

/** All that the user has made of a model. It is plain and never changed in place, so a copy is a step of undo. */
export interface Work {
  /** Which of the file's characters it is, if the user chose one. */
  characterNumber?: number;
  choices: Choices;
  rig: Rig;
  /** Whether the rig was corrected by hand since it was fitted. */
  corrected: boolean;
  /** The skeletons that the token method sampled, best first, and the one in use. */
  samples: { skeletons: Joint[][]; chosen: number };
  pose: Pose;
  /** Those that are not built in. */
  motions: Motion[];
  style: Style;
  /** The names of the motions that a download holds. */
  included: string[];
}

/** Seconds from a last key to where the next is expected. */
export const KEY_GAP = 0.5;

export const REST: Pose = { rotations: {} };

export function fitted(rig: Rig, choices: Choices) {
  const samples = { skeletons: [rig.joints, ...rig.alternatives], chosen: 0 };
  return { rig, choices, samples, corrected: false } satisfies Partial<Work>;
}

/** Another program's rig, as the file has it. */
export const isFilesRig = ({ basis }: Rig) => basis.origin === 'file' || basis.origin === 'standard-file';

export function freshWork(rig: Rig): Work {
  const style = { rootMotion: false, armSpacing: 0 };
  return { ...fitted(rig, {}), pose: REST, motions: [], style, included: [] };
}

/** `name`, or the first of `name 2`, `name 3` … that no motion has. */
export function freeName(name: string, taken: readonly { name: string }[]): string {
  for (let count = 1; ; count++) {
    const candidate = count === 1 ? name : `${name} ${count}`;
    if (!taken.some((motion) => motion.name === candidate)) return candidate;
  }
}

export function storedMotions(clips: readonly Clip[], others: readonly Motion[] = []): Motion[] {
  const stored: Motion[] = [];
  for (const clip of clips)
    stored.push({ kind: 'stored', name: freeName(clip.name, [...others, ...stored]), clip });
  return stored;
}

export const isFitted = (motion: Motion) => motion.kind === 'stored' && motion.fitted === true;

export const isFilesOwn = (motion: Motion) => motion.kind === 'stored' && !motion.fitted;
