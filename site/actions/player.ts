import {
  draftOf,
  type Editor,
  type EditorState,
  isInBindPose,
  type Mode,
  nextKeyTime,
  timelineMotion,
} from '../store/editor.ts';
import { durationOf } from '../store/frames.ts';

/** Seconds of empty timeline after the last key, where the next one can go. */
const ROOM_FOR_KEYS = 1;
const SHORTEST_DRAFT = 3;

export function prefersReducedMotion(): boolean {
  return matchMedia('(prefers-reduced-motion: reduce)').matches;
}

/** The seconds that the timeline spans. */
export function spanOf(state: EditorState): number {
  if (state.mode !== 'pose') return durationOf(state.clip);
  return Math.max(SHORTEST_DRAFT, Math.ceil((draftOf(state)?.keys.at(-1)?.time ?? 0) + ROOM_FOR_KEYS));
}

/** The clock of the timeline. */
export class Player {
  #ticking = false;

  constructor(private readonly editor: Editor) {
    editor.watch(['playing', 'busy', 'clip'], () => {
      if (this.#ticking || !this.#runs) return;
      this.#ticking = true;
      requestAnimationFrame((now) => this.#tick(now, now));
    });
  }

  /** Without a name the body holds the user's pose. */
  play(motion: string | undefined): void {
    const playing = motion !== undefined;
    this.editor.set({ motion, playing, source: playing ? 'clip' : 'pose', time: 0 });
  }

  /** Shows a motion that has just been added. */
  showAdded(motion: string | undefined): void {
    this.editor.set({ mode: 'animate', motion, playing: !prefersReducedMotion(), source: 'clip', time: 0 });
  }

  toggle(): void {
    const { playing, mode, builtIn } = this.editor.state;
    if (isInBindPose(this.editor.state) || mode === 'play') this.editor.set({ mode: 'animate' });
    if (timelineMotion(this.editor.state)) this.editor.set({ playing: !playing, source: 'clip' });
    else if (mode !== 'pose') this.play(builtIn[0]?.name);
  }

  /** A pose that is not keyed yet stays on show, to be keyed there, unless the user goes `toKey`. */
  scrub(time: number, toKey = false): void {
    const { mode, isUnkeyed, source: before } = this.editor.state;
    const keepsPose = mode === 'pose' && before === 'pose' && isUnkeyed && !toKey;
    const source = timelineMotion(this.editor.state) && !keepsPose ? 'clip' : 'pose';
    this.editor.set({
      time,
      source,
      playing: false,
      mode: isInBindPose(this.editor.state) || mode === 'play' ? 'animate' : mode,
    });
  }

  /** Switches tool. The editing tools pause playback, and Animate resumes it. */
  enter(mode: Mode): void {
    const { motion, mode: left } = this.editor.state;
    const leavesDraft = left === 'pose' && { source: 'pose' as const, time: 0, playing: false };
    if (mode === 'pose')
      this.editor.set({ mode, source: 'pose', playing: false, time: nextKeyTime(this.editor.state) });
    else if (mode === 'animate' && motion !== undefined)
      this.editor.set({ mode, ...leavesDraft, source: 'clip', playing: !prefersReducedMotion() });
    else this.editor.set({ mode, ...leavesDraft, ...(mode !== 'shapes' && { playing: false }) });
  }

  /** It waits while a rig is being made, which on a slow machine needs every core. */
  get #runs(): boolean {
    const { playing, busy, clip } = this.editor.state;
    return playing && !busy && !this.editor.shell.signal.aborted && durationOf(clip) > 0;
  }

  #tick(before: number, now: number): void {
    this.#ticking = this.#runs;
    if (!this.#ticking) return;
    const { time, clip } = this.editor.state;
    this.editor.set({ time: (time + (now - before) / 1000) % durationOf(clip) });
    requestAnimationFrame((next) => this.#tick(now, next));
  }
}
