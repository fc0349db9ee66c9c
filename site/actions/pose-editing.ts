import type { Character, Pose, Quaternion, Vector } from 'marrow-rig';
import { nextKeyTime } from '../store/editor.ts';
import { entryOf, IDENTITY } from '../store/frames.ts';
import { displayedPose, editablePart } from '../store/poses.ts';
import type { RigController } from './rig-controller.ts';

interface Request {
  label: string;
  gesture?: object;
  solve(character: Character): Promise<Pose>;
}

/** One drag or key press. Each move starts from the pose that it began in, so a drag back undoes a drag out. */
export type Gesture<Value> = (value: Value) => void;

/** Every way to change the pose. */
export class PoseEditing {
  readonly #stream: (request: Request) => void;

  constructor(private readonly controller: RigController) {
    this.#stream = controller.latestOnly((character, request) => this.#solve(character, request));
  }

  rotate(joint: string): Gesture<Quaternion> {
    return this.#gesture(`Turn ${joint}`, async (character, from, rotation) => {
      const { limits, plantFeet, rig } = this.controller.editor.state;
      const rotated = { ...from, rotations: { ...from.rotations, [joint]: rotation } };
      const limited = limits ? await this.#limitOne(character, rotated, joint) : rotated;
      const isHips = rig.joints[rig.trunk.hips]?.name === joint;
      return plantFeet && isHips ? character.plantFeet(limited, from) : limited;
    });
  }

  reach(joint: string): Gesture<Vector> {
    return this.#gesture(`Move ${joint}`, (character, from, target) =>
      character.reach(from, joint, target, this.#ikOptions),
    );
  }

  /** Swings a knee or an elbow, while the limb's `end` stays `at` its place. */
  aimPole(end: string, at: Vector): Gesture<Vector> {
    return this.#gesture(`Aim the bend above ${end}`, (character, from, pole) =>
      character.reach(from, end, at, { ...this.#ikOptions, pole }),
    );
  }

  look(): Gesture<Vector> {
    return this.#gesture('Look', (character, from, target) => character.lookAt(from, target));
  }

  mirror(from?: 'left' | 'right'): void {
    const pose = displayedPose(this.controller.editor.state);
    this.controller.enqueue((character) =>
      this.#solve(character, { label: 'Mirror pose', solve: () => character.mirrorPose(pose, { from }) }),
    );
  }

  resetJoint(joint: string): void {
    const pose = displayedPose(this.controller.editor.state);
    const rotations = Object.fromEntries(Object.entries(pose.rotations).filter(([name]) => name !== joint));
    this.#commit(`Reset ${joint}`, { ...pose, rotations });
  }

  reset(): void {
    this.#commit('Reset pose', { rotations: {}, shapes: this.controller.editor.state.pose.shapes });
  }

  /** Takes the displayed frame to the Pose tool. */
  takeFrame(): void {
    const { editor } = this.controller;
    const { choices, rig, style } = editor.state;
    const pose = displayedPose(editor.state);
    // The view has followed a body that travels, and stops following it here.
    const up = choices.upright && !choices.keepSkeleton ? 'y' : rig.report.up[1];
    const stay = (shift: number, axis: number) => (style.rootMotion && 'xyz'[axis] !== up ? 0 : shift);
    this.#commit('Pose from a frame', { ...pose, offset: pose.offset?.map(stay) as Vector | undefined });
    editor.set({ mode: 'pose', time: nextKeyTime(editor.state) });
  }

  /** A clip plays on, unless it keys this very shape and would hide the change. */
  setShape(name: string, weight: number, gesture: object): void {
    const { editor } = this.controller;
    const { source, clip } = editor.state;
    const isKeyed = source === 'clip' && entryOf(clip?.shapes, name) !== undefined;
    const from = isKeyed ? displayedPose(editor.state) : editor.state.pose;
    const pose = { ...from, shapes: { ...from.shapes, [name]: weight } };
    if (isKeyed) this.#commit(`Shape ${name}`, pose, gesture);
    else editor.commit(`Shape ${name}`, { pose }, {}, gesture);
  }

  resetShapes(): void {
    const { editor } = this.controller;
    editor.commit('Reset shapes', { pose: { ...editor.state.pose, shapes: undefined } });
  }

  get #ikOptions() {
    const { limits, plantFeet } = this.controller.editor.state;
    return { limits, plantFeet };
  }

  /** The other joints stay as they are, even where a clip's frame left them past their limits. */
  async #limitOne(character: Character, pose: Pose, joint: string): Promise<Pose> {
    const rotation = entryOf((await character.limit(pose)).rotations, joint);
    return { ...pose, rotations: { ...pose.rotations, [joint]: rotation ?? IDENTITY } };
  }

  #gesture<Value>(label: string, solve: (character: Character, from: Pose, value: Value) => Promise<Pose>) {
    const from = displayedPose(this.controller.editor.state);
    const gesture = {};
    return (value: Value) =>
      this.#stream({ label, gesture, solve: (character) => solve(character, from, value) });
  }

  async #solve(character: Character, { label, gesture, solve }: Request): Promise<void> {
    this.#commit(label, await solve(character), gesture);
  }

  #commit(label: string, pose: Pose, gesture?: object): void {
    const { editor } = this.controller;
    editor.commit(
      label,
      { pose: editablePart(pose, editor.state.rig) },
      { source: 'pose', playing: false, isUnkeyed: true },
      gesture,
    );
  }
}
