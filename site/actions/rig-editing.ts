import type { Character, Joint, JointEdit, Rig, SkinOptions, Touch, Vector } from 'marrow-rig';
import { Vector3 } from 'three';
import { selectedJoint } from '../store/editor.ts';
import { type Renaming, remapToRig } from '../store/poses.ts';
import type { RigController } from './rig-controller.ts';

/** The length of a new bone, as a share of the one that it continues. */
const NEW_BONE = 0.6;

interface Stroke {
  label: string;
  /** The rig that it began on. */
  before?: Rig;
  touch: Touch;
}

/** Every way to correct the skeleton and its weights by hand. */
export class RigEditing {
  readonly #preview: (edit: JointEdit) => void;

  constructor(private readonly controller: RigController) {
    this.#preview = controller.latestOnly(async (character, edit) =>
      controller.editor.set({ dragged: await character.previewJoints([edit]) }),
    );
  }

  /** Shows where a drag would put the joint. It centres along `view`, so that it stays under the pointer. */
  previewMove(joint: string, position: Vector, view: Vector): void {
    this.#preview(this.#move(joint, position, view));
  }

  async move(joint: string, position: Vector, view: Vector): Promise<void> {
    await this.#edit(`Move ${joint}`, this.#move(joint, position, view));
    this.endPreview();
  }

  /** The other two are read when its turn comes, after any that were typed before it. */
  setCoordinate(joint: string, axis: number, value: number): void {
    this.#change(`Move ${joint}`, (character, options) => {
      const { position = [0, 0, 0] } =
        this.controller.editor.state.rig.joints.find(({ name }) => name === joint) ?? {};
      return character.editJoints([this.#move(joint, position.with(axis, value) as Vector)], options);
    });
  }

  endPreview(): void {
    this.controller.enqueue(async () => this.controller.editor.set({ dragged: undefined }));
  }

  /** Continues the selected joint's bone. */
  addChild(): void {
    const { rig, mirror } = this.controller.editor.state;
    this.#editSelected('Add a joint to', (joint) => {
      const from = rig.joints[joint.parent] ?? rig.joints.find(({ position }) => position !== joint.position);
      const at = new Vector3(...joint.position);
      const position = at.lerp(new Vector3(...(from?.position ?? [0, 0, 0])), -NEW_BONE).toArray();
      return { kind: 'add', parent: joint.name, position, mirror };
    });
  }

  /** Halves the bone that leads to the selected joint. */
  split(): void {
    const { rig, mirror, centre } = this.controller.editor.state;
    this.#editSelected('Split the bone above', (joint) => {
      const parent = rig.joints[joint.parent] ?? joint;
      const position = new Vector3(...joint.position).lerp(new Vector3(...parent.position), 0.5).toArray();
      return { kind: 'add', parent: parent.name, child: joint.name, position, mirror, centre };
    });
  }

  delete(children: boolean): void {
    const { mirror } = this.controller.editor.state;
    this.#editSelected('Delete', ({ name }) => ({ kind: 'delete', joint: name, children, mirror }));
  }

  rename(name: string): void {
    this.#editSelected('Rename', (joint) => ({ kind: 'rename', joint: joint.name, name }));
  }

  reparent(parent: string): void {
    const { mirror } = this.controller.editor.state;
    this.#editSelected('Reparent', ({ name }) => ({ kind: 'reparent', joint: name, parent, mirror }));
  }

  /** Returns what takes the stroke's points as they come. `radius` is in the model's units. */
  stroke(radius: number): (point: Vector) => void {
    const { brush, mirror } = this.controller.editor.state;
    const joint = selectedJoint(this.controller.editor.state)?.name ?? '';
    const points: Vector[] = [];
    const dabs = { points, radius, mirror, strength: (brush.tool === 'subtract' ? -1 : 1) * brush.strength };
    const stroke: Stroke =
      brush.tool === 'smooth'
        ? { label: 'Smooth weights', touch: { kind: 'smooth', ...dabs } }
        : { label: `Paint ${joint}`, touch: { kind: 'paint', joint, ...dabs } };
    const apply = this.controller.latestOnly<void>((character) => this.#applyStroke(character, stroke));
    return (point) => {
      points.push(point);
      apply();
    };
  }

  pin(point: Vector): void {
    const { mirror } = this.controller.editor.state;
    const joint = selectedJoint(this.controller.editor.state)?.name ?? '';
    this.#change(`Pin a part to ${joint}`, (character) =>
      character.touchWeights([{ kind: 'pin', joint, point, mirror }]),
    );
  }

  setCorrectives(on: boolean): void {
    const { editor } = this.controller;
    this.controller.changeRig(`${on ? 'Add' : 'Remove'} correctives`, async (character) => {
      const rig = await character.setCorrectives(on);
      if (on && rig.correctives.length === 0)
        throw new Error('This rig has no elbow, knee or shoulder for a corrective shape to mend.');
      return { work: remapToRig(editor.state.work, rig) };
    });
  }

  /** One of the other sampled skeletons. */
  useSample(chosen: number): void {
    const { editor } = this.controller;
    this.controller.changeRig(`Use skeleton ${chosen + 1}`, async (character, options) => {
      const { samples } = editor.state;
      const rig = await character.reweight(samples.skeletons[chosen] ?? [], this.#skinOptions(options));
      return { work: { ...remapToRig(editor.state.work, rig), samples: { ...samples, chosen } } };
    });
  }

  #move(joint: string, position: Vector, view?: Vector): JointEdit {
    const { mirror, centre } = this.controller.editor.state;
    return { kind: 'move', joint, position, mirror, centre: centre && (view ?? false) };
  }

  #editSelected(verb: string, editOf: (joint: Joint) => JointEdit): void {
    const joint = selectedJoint(this.controller.editor.state);
    if (joint) this.#edit(`${verb} ${joint.name}`, editOf(joint));
  }

  #edit(label: string, edit: JointEdit): Promise<void> {
    return this.#change(label, (character, options) => character.editJoints([edit], options), edit);
  }

  #change(
    label: string,
    job: (character: Character, options: SkinOptions) => Promise<Rig>,
    edit?: JointEdit,
  ) {
    return this.controller.changeRig(label, async (character, options) => {
      const rig = await job(character, this.#skinOptions(options));
      const { work } = this.controller.editor.state;
      const known = new Set(work.rig.joints.map(({ name }) => name));
      const isNew = ({ name }: Joint) => !known.has(name);
      const renamed = edit?.kind === 'rename' ? edit.joint : undefined;
      const rename: Renaming = (name) => (name === renamed ? (rig.joints.find(isNew)?.name ?? name) : name);
      const isAdded = (joint: Joint) =>
        edit?.kind === 'add' && isNew(joint) && rig.joints[joint.parent]?.name === edit.parent;
      const added = rig.joints.findIndex(isAdded);
      return {
        work: { ...remapToRig(work, rig, rename), corrected: true },
        view: { dragged: undefined, ...(added >= 0 && { selected: added }) },
      };
    });
  }

  #skinOptions(options: SkinOptions): SkinOptions {
    return { ...options, method: this.controller.editor.state.choices.method };
  }

  /** The whole stroke so far, on the rig that it began on: where it crosses itself it does not build up. */
  async #applyStroke(character: Character, stroke: Stroke): Promise<void> {
    stroke.before ??= this.controller.editor.state.rig;
    const { label, before, touch } = stroke;
    await this.controller.swapRig(label, stroke, async () => {
      await character.setRig(before);
      return { work: { rig: await character.touchWeights([touch]), corrected: true } };
    });
  }
}
