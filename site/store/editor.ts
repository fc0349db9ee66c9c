import type { Character, Clip, Joint, NamedFile, Pose, Vector, Weights } from 'marrow-rig';
import type { Shell } from '../shell/shell.ts';
import type { Footage } from './footage.ts';
import { History } from './history.ts';
import { KEY_GAP, type KeyedMotion, type Motion, REST, type Work } from './work.ts';

export type Mode = 'animate' | 'play' | 'pose' | 'joints' | 'weights' | 'parts' | 'shapes';
export type Shading = 'material' | 'weights' | 'joints';
export type BrushTool = 'add' | 'subtract' | 'smooth' | 'pin';

export type SelectTool = 'grow' | 'lasso' | 'below' | 'add' | 'subtract';
/** What the next clicks on the model place: a limb's root and tip, or a humanoid's markers. */
export type Placing = 'leg' | 'arm' | 'wing' | 'tail' | 'markers';

export interface Brush {
  tool: BrushTool;
  /** A share of the model's longest side. */
  radius: number;
  strength: number;
}

/** A model and the work on it. */
export interface OpenedModel {
  character: Character;
  files: NamedFile[];
  work: Work;
  /** Whether the user has seen this rig before, with its warnings. */
  isResumed: boolean;
  /** Of its entry in the list of recent work. */
  entry: { id: string; revision?: number };
}

/** View state that is reset for each model. */
const FRESH = {
  mode: 'animate' as Mode,
  /** An index into the rig's joints. */
  selected: undefined as number | undefined,
  /** Undefined until the user chooses one. */
  shading: undefined as Shading | undefined,
  /** The name of the motion chosen to play. */
  motion: undefined as string | undefined,
  /** The name of the keyed motion that the Pose tool adds keys to. */
  draft: undefined as string | undefined,
  /** The clip on the timeline, once the worker has made it. */
  clip: undefined as Clip | undefined,
  /** What drives the skeleton. */
  source: 'pose' as 'pose' | 'clip',
  time: 0,
  /** Whether the pose on show was made in the Pose tool and is in no key yet. */
  isUnkeyed: false,
  playing: false,
  /** What is drawn: twist bones and correctives included. */
  frame: REST as Pose,
  /** The skeleton during a joint drag, before its weights are recomputed. */
  dragged: undefined as Joint[] | undefined,
  /** The weights during a stroke, before it becomes part of the rig. */
  painted: undefined as Weights | undefined,
  /** In Parts: vertices of the rig's mesh. */
  selection: undefined as Uint32Array | undefined,
  selectTool: 'grow' as SelectTool,
  placing: undefined as { what: Placing; points: Vector[] } | undefined,
  /** For the list of recent work. */
  thumbnail: undefined as ImageData | undefined,
  downloadsPose: false,
  /** The names of the motions that are chosen to be changed together. Undefined while the shelf only plays. */
  picked: undefined as string[] | undefined,
  /** In Play: radians that the body has turned to the left, and how far it has come in model units. */
  drive: undefined as { heading: number; x: number; z: number } | undefined,
  /** Which video guide is open. */
  guide: undefined as 'follow' | 'discover' | undefined,
  /** Each fit of the latest video, as undo may bring any of them back. */
  fits: [] as Footage[],
};

/** What the user sets once for every model. */
const PREFERENCES = {
  skeleton: true,
  limits: true,
  plantFeet: true,
  mirror: true,
  centre: true,
  brush: { tool: 'add', radius: 0.05, strength: 0.5 } as Brush,
};

type View = typeof FRESH & typeof PREFERENCES;

export interface EditorState extends OpenedModel, Work, View {
  /** The work as it was opened or last downloaded. */
  saved: Work | undefined;
  /** The work that the browser has stored. */
  stored?: Work;
  /** Whether a rig is being made. */
  busy: boolean;
  /** The motions that suit this body, its way of getting about first. */
  builtIn: Motion[];
}

type State = Readonly<EditorState>;
export type ViewChanges = Partial<Omit<EditorState, keyof OpenedModel | keyof Work>>;

/** The work, its history, and how the user is looking at it. The panels and the 3D view communicate only through it. */
export class Editor {
  #state: EditorState;
  #history: History;
  readonly #watchers: { keys: (keyof EditorState)[]; run: (state: State) => void }[] = [];

  constructor(
    opened: OpenedModel,
    readonly shell: Shell,
  ) {
    const { work } = opened;
    this.#state = { ...FRESH, ...PREFERENCES, ...opened, ...work, builtIn: [], saved: work, busy: true };
    this.#history = new History(work);
  }

  get state(): State {
    return this.#state;
  }

  /** Calls `run` now, and whenever one of `keys` changes. */
  watch(keys: (keyof EditorState)[], run: (state: State) => void): void {
    this.#watchers.push({ keys, run });
    run(this.#state);
  }

  /** Changes view state, which is outside the undo history. */
  set(changes: ViewChanges): void {
    this.#apply(changes);
  }

  start(opened: OpenedModel, isUnsaved: boolean): void {
    const { work } = opened;
    const draft = work.motions.findLast(({ kind }) => kind === 'keyed')?.name;
    this.#history = new History(work);
    this.#state = {
      ...this.#state,
      ...FRESH,
      ...opened,
      ...work,
      draft,
      saved: isUnsaved ? undefined : work,
    };
    for (const { run } of this.#watchers) run(this.#state);
  }

  /** Changes the work, as one step of undo. `label` completes "Undo …". */
  commit(label: string, changes: Partial<Work>, view: ViewChanges = {}, gesture?: object): void {
    const work = { ...this.#state.work, ...changes };
    this.#history.record({ label, work, gesture });
    this.#enter(work, view);
  }

  peek(direction: -1 | 1) {
    return this.#history.peek(direction);
  }

  /** Undoes or redoes. The view must already hold that step's rig. */
  step(direction: -1 | 1): void {
    const work = this.#history.peek(direction)?.work;
    if (!work) return;
    this.#history.move(direction);
    const showsPose = this.#state.mode === 'pose' && work.pose !== this.#state.pose;
    this.#enter(work, showsPose ? { source: 'pose', playing: false } : {});
  }

  #enter(work: Work, view: ViewChanges): void {
    const { rig, selected, motions, motion, draft } = this.#state;
    const follow = (name: string | undefined) => {
      const index = motions.findIndex((each) => each.name === name);
      return work.motions[successor(index, motions, work.motions) ?? -1]?.name ?? name;
    };
    // Undoing what a part is gives its selection back.
    const undone = this.#state.mode === 'parts' ? rig.parts?.[work.rig.parts?.length ?? 0] : undefined;
    const followers = {
      selected: successor(selected, rig.joints, work.rig.joints),
      motion: follow(motion),
      draft: follow(draft),
      ...(work.rig !== rig && { selection: undone?.vertices, placing: undefined }),
    };
    this.#apply({ work, ...work, ...followers, ...view });
  }

  #apply(changes: Partial<EditorState>): void {
    const before = this.#state;
    const after = { ...before, ...changes };
    this.#state = after;
    for (const { keys, run } of this.#watchers) {
      if (keys.some((key) => before[key] !== after[key])) run(this.#state);
    }
  }
}

/** Where an item is in a changed list. One that is gone from a list of the same length was renamed. */
function successor(index: number | undefined, before: { name: string }[], after: { name: string }[]) {
  const name = before[index ?? -1]?.name;
  if (name === undefined) return undefined;
  if (after[index ?? -1]?.name === name) return index;
  const sameName = after.findIndex((item) => item.name === name);
  return sameName >= 0 ? sameName : before.length === after.length ? index : undefined;
}

/** Until the user chooses a shading, selecting a joint shows its weights, except while posing it. */
export function shadingOf({ shading, selected, mode }: State): Shading {
  if (shading) return shading;
  if (selected === undefined) return mode === 'weights' ? 'joints' : 'material';
  return mode === 'pose' || mode === 'shapes' ? 'material' : 'weights';
}

/** Whether the tool in use works on the bind pose. */
export const isInBindPose = ({ mode }: State) => mode === 'joints' || mode === 'parts';

export function selectedJoint({ rig, selected }: State): Joint | undefined {
  return selected === undefined ? undefined : rig.joints[selected];
}

/** One of the user's own hides a built-in motion of its name. */
export function motionsOf({ builtIn, motions }: State): Motion[] {
  return [...builtIn.filter(({ name }) => !motions.some((own) => own.name === name)), ...motions];
}

export function draftOf({ motions, draft }: State): KeyedMotion | undefined {
  return motions.find((motion): motion is KeyedMotion => motion.kind === 'keyed' && motion.name === draft);
}

/** Where a new key replaces none. */
export function nextKeyTime(state: State): number {
  const last = draftOf(state)?.keys.at(-1);
  return last ? last.time + KEY_GAP : 0;
}

export function timelineMotion(state: State): Motion | undefined {
  return state.mode === 'pose' ? draftOf(state) : motionsOf(state).find(({ name }) => name === state.motion);
}
