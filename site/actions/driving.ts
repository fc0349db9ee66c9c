import { type Clip, type Frame, poseAt } from 'marrow-rig';
import { blendFrames } from '../store/blend.ts';
import { motionsOf } from '../store/editor.ts';
import { durationOf } from '../store/frames.ts';
import type { Motions } from './motions.ts';
import type { RigController } from './rig-controller.ts';

/** What the keys or the stick ask for: a way in radians left of the front, and a pace from 0 to 3. */
export interface Steering {
  way: number;
  pace: number;
}

/** By pace, the first of these that the body has. */
const GAITS = [['idle'], ['walk', 'swim', 'slither', 'fly'], ['run'], ['sprint']];
export const ACTIONS = ['jump', 'attack'] as const;

// Seconds.
const GATHERING = 0.14;
const TURNING = 0.1;
const FADING = 0.15;
const LONGEST_STEP = 0.1;

const settle = (seconds: number, within: number) => 1 - Math.exp(-seconds / within);

/** Play: a game's controller over the character's clips. Gaits share one phase, and blend by pace. */
export class Driving {
  steering: Steering = { way: 0, pace: 0 };
  #gaits: Clip[] = [];
  readonly #actions = new Map<string, Clip>();
  #action: { clip: Clip; time: number } | undefined;
  #pace = 0;
  #phase = 0;
  #idleTime = 0;
  #isTicking = false;

  constructor(
    private readonly controller: RigController,
    motions: Motions,
  ) {
    const { editor } = controller;
    const load = controller.latestOnly<void>(async (character) => {
      const find = async (names: readonly string[]) => {
        const all = motionsOf(editor.state);
        const motion = names.flatMap((name) => all.filter((each) => each.name === name))[0];
        return motion && motions.clipOf(character, motion, { ...editor.state.style, rootMotion: false });
      };
      const first = editor.state.builtIn.slice(0, 1).map(({ name }) => name);
      const gaits: Clip[] = [];
      for (const [pace, names] of GAITS.entries()) {
        const clip = await find(pace === 1 ? [...first, ...names] : names);
        if (clip) gaits.push(clip);
      }
      this.#actions.clear();
      for (const name of ACTIONS) {
        const clip = await find([name]);
        if (clip) this.#actions.set(name, clip);
      }
      this.#gaits = gaits;
      this.#start();
    });
    editor.watch(['mode', 'builtIn', 'style'], ({ mode }) => {
      if (mode === 'play') load();
      else editor.set({ drive: undefined });
    });
  }

  act(name: string): void {
    const clip = this.#actions.get(name);
    if (clip) this.#action ??= { clip, time: 0 };
  }

  #start(): void {
    if (this.#isTicking) return;
    this.#isTicking = true;
    const { editor } = this.controller;
    const tick = (before: number) => (now: number) => {
      this.#isTicking = editor.state.mode === 'play' && !editor.shell.signal.aborted;
      if (!this.#isTicking) return;
      if (!editor.state.busy) this.#advance(Math.min((now - before) / 1000, LONGEST_STEP));
      requestAnimationFrame(tick(now));
    };
    requestAnimationFrame((now) => tick(now)(now));
  }

  #advance(seconds: number): void {
    const { editor } = this.controller;
    const { heading = 0, x = 0, z = 0 } = editor.state.drive ?? {};
    const wanted = this.#action ? 0 : Math.min(this.steering.pace, this.#gaits.length - 1);
    // A jump keeps most of the run that it came from.
    this.#pace +=
      (wanted - this.#pace) * settle(seconds, this.#action?.clip.speed ? 8 * GATHERING : GATHERING);
    const turn = this.steering.way - heading;
    const facing =
      heading + (wanted > 0 ? Math.atan2(Math.sin(turn), Math.cos(turn)) * settle(seconds, TURNING) : 0);

    const lower = Math.floor(this.#pace);
    const share = this.#pace - lower;
    const [slow, fast = slow] = this.#gaits.slice(lower);
    if (!slow || !fast) return;
    const mix = (read: (clip: Clip) => number, from = slow) => read(from) + share * (read(fast) - read(from));
    const cycle = mix(durationOf, lower === 0 ? fast : slow);
    this.#phase = (this.#phase + seconds / cycle) % 1;
    this.#idleTime += seconds;
    const frameOf = (clip: Clip) =>
      poseAt(
        clip,
        clip === this.#gaits[0] ? this.#idleTime % durationOf(clip) : this.#phase * durationOf(clip),
      );
    // Strides are blended, and not speeds, so that the feet keep up with the floor.
    const distance = (mix((clip) => (clip.speed ?? 0) * durationOf(clip)) * seconds) / cycle;
    editor.set({
      frame: this.#withAction(blendFrames(frameOf(slow), frameOf(fast), share), seconds),
      drive: { heading: facing, x: x + distance * Math.sin(facing), z: z + distance * Math.cos(facing) },
    });
  }

  #withAction(frame: Frame, seconds: number): Frame {
    if (!this.#action) return frame;
    this.#action.time += seconds;
    const { clip, time } = this.#action;
    const left = durationOf(clip) - time;
    if (left <= 0) this.#action = undefined;
    return blendFrames(frame, poseAt(clip, time), Math.min(time, left) / FADING);
  }
}
