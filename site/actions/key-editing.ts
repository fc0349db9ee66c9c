import type { PoseKey } from 'marrow-rig';
import { draftOf, type Editor, type EditorState, motionsOf, type ViewChanges } from '../store/editor.ts';
import { onFrame } from '../store/frames.ts';
import { displayedPose } from '../store/poses.ts';
import { freeName, KEY_GAP, type KeyedMotion, type Motion } from '../store/work.ts';

export function keyAtPlayhead(state: EditorState): PoseKey | undefined {
  return draftOf(state)?.keys.find(({ time }) => time === onFrame(state.time));
}

/** Keys poses into a clip. */
export class KeyEditing {
  constructor(private readonly editor: Editor) {}

  /** The first key starts a clip. After a new last key the playhead moves on, ready for the next pose. */
  addKey(): void {
    const { state } = this.editor;
    const [time, pose] = [onFrame(state.time), displayedPose(state)];
    const name = freeName('My clip', motionsOf(state));
    const draft = draftOf(state) ?? { kind: 'keyed', name, keys: [], loops: false };
    const next = draft.keys.every((key) => key.time < time) ? time + KEY_GAP : time;
    const keys = [...draft.keys.filter((key) => key.time !== time), { time, pose }];
    this.#change('Add key', { ...draft, keys }, { time: next, playing: false, isUnkeyed: false });
    this.editor.shell.messages.announce(`Keyed ${draft.name} at ${time.toFixed(2)} seconds.`);
  }

  deleteKey(): void {
    const { state } = this.editor;
    const [draft, current] = [draftOf(state), keyAtPlayhead(state)];
    if (draft) this.#change('Delete key', { ...draft, keys: draft.keys.filter((key) => key !== current) });
  }

  /** A key stops short of its neighbours, so their order holds. */
  moveKey(index: number, wanted: number, gesture: object): void {
    const draft = draftOf(this.editor.state);
    const key = draft?.keys[index];
    const time = onFrame(wanted);
    if (!draft || !key || time === key.time || time < 0) return;
    const [before, after] = [draft.keys[index - 1], draft.keys[index + 1]];
    if ((before && time <= before.time) || (after && time >= after.time)) return;
    const keys = draft.keys.with(index, { ...key, time });
    this.#change('Move key', { ...draft, keys }, { time, source: 'clip', playing: false }, gesture);
  }

  setLoops(loops: boolean): void {
    const draft = draftOf(this.editor.state);
    if (draft) this.#change('Loop clip', { ...draft, loops });
  }

  rename(wanted: string): void {
    const draft = draftOf(this.editor.state);
    if (!draft || !wanted || wanted === draft.name) return;
    const others = motionsOf(this.editor.state).filter((motion) => motion !== draft);
    this.#change('Rename clip', { ...draft, name: freeName(wanted, others) });
  }

  /** Without a name, the next key starts a new clip. */
  open(draft: string | undefined): void {
    this.editor.set({ mode: 'pose', draft, time: 0, playing: false, source: draft ? 'clip' : 'pose' });
  }

  /** Puts `changed` in the draft's place. With no keys left it is removed. */
  #change(label: string, changed: KeyedMotion, view: ViewChanges = {}, gesture?: object): void {
    const { motions, included, motion } = this.editor.state;
    const old = draftOf(this.editor.state);
    const keys = changed.keys.toSorted((a, b) => a.time - b.time);
    const kept: Motion[] = keys.length > 0 ? [{ ...changed, keys }] : [];
    const names = kept.map(({ name }) => name);
    const changes = old
      ? {
          motions: motions.flatMap((each) => (each === old ? kept : [each])),
          included: included.flatMap((name) => (name === old.name ? names : [name])),
        }
      : { motions: [...motions, ...kept], included: [...new Set([...included, ...names])] };
    this.editor.commit(label, changes, { draft: names[0], motion: names[0] ?? motion, ...view }, gesture);
  }
}
