import type { Character, Joint, JointEdit, Rig, SkinOptions, Touch, Vector } from 'marrow-rig';
import { Vector3 } from 'three';
import { selectedJoint } from '../store/editor.ts';
import { type Renaming, remapToRig } from '../store/poses.ts';
import { carryToRig } from './carry.ts';
import type { RigController } from './rig-controller.ts';
import type { Stroke, SurfaceTool } from './surface-tool.ts';

/** The length of a new bone, as a share of the one that it continues. */
const NEW_BONE = 0.6;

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

  /** Undefined until there is a joint to paint. */
  get surfaceTool(): SurfaceTool | undefined {
    const { selected, brush } = this.controller.editor.state;
    if (selected === undefined && brush.tool !== 'smooth') return undefined;
    return brush.tool === 'pin'
      ? { tap: (point) => this.#pin(point) }
      : { stroke: (radius) => this.#stroke(radius) };
  }

  /** It is previewed whole, on the rig that it began on, so where it crosses itself it does not build up. */
  #stroke(radius: number): Stroke {
    const { controller } = this;
    const { editor } = controller;
    const { brush, mirror } = editor.state;
    const joint = selectedJoint(editor.state)?.name ?? '';
    const points: Vector[] = [];
    const dabs = { points, radius, mirror, strength: (brush.tool === 'subtract' ? -1 : 1) * brush.strength };
    const touch: Touch =
      brush.tool === 'smooth' ? { kind: 'smooth', ...dabs } : { kind: 'paint', joint, ...dabs };
    let hasEnded = false;
    const preview = controller.latestOnly<void>(async (character) => {
      if (!hasEnded) editor.set({ painted: await character.previewTouches([touch]) });
    });
    const commit = async (character: Character) => {
      // The same joints, so that nothing which follows from them is made again.
      const rig = { ...(await character.touchWeights([touch])), joints: editor.state.rig.joints };
      return { work: { rig, corrected: true }, view: { painted: undefined } };
    };
    return {
      add(point) {
        points.push(point);
        preview();
      },
      async end() {
        hasEnded = true;
        const label = touch.kind === 'smooth' ? 'Smooth weights' : `Paint ${joint}`;
        await controller.enqueue((character) =>
          controller
            .swapRig(label, () => commit(character))
            .finally(() => editor.set({ painted: undefined })),
        );
      },
    };
  }

  #pin(point: Vector): void {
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
      const carried = await carryToRig(character, editor.state.work, rig, options);
      return { work: { ...carried, samples: { ...samples, chosen } } };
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
}
