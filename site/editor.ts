import type { Joint, Vector } from 'marrow-rig';

export type Shading = 'material' | 'weights' | 'joints';

/** Degrees about a joint's own bind axes, as XYZ Euler angles. */
export type Angles = Vector;
export const UNTURNED: Readonly<Angles> = [0, 0, 0];

export interface EditorState {
  /** A joint's index here is its identity everywhere in the page. */
  joints: readonly Joint[];
  selected: number | undefined;
  /** Only the joints that are turned. */
  pose: ReadonlyMap<number, Readonly<Angles>>;
  /** Undefined until the user chooses one. */
  shading: Shading | undefined;
  skeleton: boolean;
}

type Watcher = (state: Readonly<EditorState>) => void;

/** What the user is looking at and how it is posed. The panels and the 3D view meet only here. */
export class Editor {
  #state: EditorState = {
    joints: [],
    selected: undefined,
    pose: new Map(),
    shading: undefined,
    skeleton: true,
  };
  readonly #watchers: { keys: (keyof EditorState)[]; run: Watcher }[] = [];

  get state(): Readonly<EditorState> {
    return this.#state;
  }

  /** Calls `run` now, and whenever one of `keys` is set. */
  watch(keys: (keyof EditorState)[], run: Watcher): void {
    this.#watchers.push({ keys, run });
    run(this.#state);
  }

  set(changes: Partial<EditorState>): void {
    this.#state = { ...this.#state, ...changes };
    for (const { keys, run } of this.#watchers) if (keys.some((key) => key in changes)) run(this.#state);
  }

  start(joints: readonly Joint[]): void {
    this.set({ joints, selected: undefined, pose: new Map(), shading: undefined });
  }

  turnSelected(angles: Readonly<Angles>): void {
    const { selected } = this.#state;
    if (selected === undefined) return;
    const pose = new Map(this.#state.pose);
    if (angles.some((angle) => angle !== 0)) pose.set(selected, angles);
    else pose.delete(selected);
    this.set({ pose });
  }
}

/** Until the user chooses a shading, selecting a joint shows its weights. */
export function shadingOf({ shading, selected }: EditorState): Shading {
  return shading ?? (selected === undefined ? 'material' : 'weights');
}

export function selectedJoint({ joints, selected }: EditorState): Joint | undefined {
  return selected === undefined ? undefined : joints[selected];
}

export function selectedAngles({ pose, selected }: EditorState): Readonly<Angles> {
  return (selected !== undefined && pose.get(selected)) || UNTURNED;
}
