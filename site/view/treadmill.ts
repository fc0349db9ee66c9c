import type { Clip, Vector } from 'marrow-rig';
import { Box3, type Object3D, Quaternion, Vector2, Vector3 } from 'three';
import type { EditorState } from '../store/editor.ts';
import type { Model } from './model.ts';

/** In world space: a clip that strays less than this is watched from where the camera stands. */
const NEARBY = 0.25;

/** Keeps a travelling body in view, by sliding the floor under it. */
export class Treadmill {
  readonly #travels = new WeakMap<Clip, boolean>();
  #last = { time: 0, position: new Vector2() };
  #driven = new Vector2();

  constructor(private readonly floorSlide: Vector2) {}

  /** Moves `model` from `home` by as much as the frame has carried it the other way. */
  follow(
    model: Model,
    home: Object3D,
    { frame, clip, source, mode, time, playing, drive }: EditorState,
  ): void {
    model.root.quaternion.copy(home.quaternion);
    const come = new Vector2(drive?.x, drive?.z).multiplyScalar(home.scale.x);
    if (drive) this.floorSlide.add(come).sub(this.#driven);
    this.#driven = come;
    if (drive) {
      const turn = new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), drive.heading);
      model.root.quaternion.premultiply(turn);
      model.root.position.copy(home.position).applyQuaternion(turn);
      return;
    }
    const follows = clip && source === 'clip' && mode !== 'pose' && this.#isTravelling(model, clip);
    const { x, z } = toWorldOffset(model, (follows && frame.offset) || [0, 0, 0]);
    const position = new Vector2(x, z);
    model.root.position.copy(home.position).sub({ x, y: 0, z });
    // A loop starts over behind itself, and the floor must not jump back with it.
    const hasLooped = playing && time < this.#last.time;
    if (follows && !hasLooped) this.floorSlide.add(position).sub(this.#last.position);
    this.#last = { time, position };
  }

  #isTravelling(model: Model, clip: Clip): boolean {
    if (!this.#travels.has(clip)) {
      const reach = new Box3().setFromArray(clip.offsets ?? []).expandByPoint(new Vector3());
      const { x, z } = toWorldOffset(model, reach.getSize(new Vector3()).toArray());
      this.#travels.set(clip, Math.hypot(x, z) > NEARBY);
    }
    return this.#travels.get(clip) === true;
  }
}

function toWorldOffset({ root }: Model, shift: Vector): Vector3 {
  return new Vector3(...shift).applyQuaternion(root.quaternion).multiply(root.scale);
}
