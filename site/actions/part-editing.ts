import type { Part, Vector } from 'marrow-rig';
import { Vector3 } from 'three';
import { type Placing, selectedJoint } from '../store/editor.ts';
import { isFilesRig } from '../store/work.ts';
import { adopt, reviseWith } from './rerig.ts';
import type { RigController } from './rig-controller.ts';
import type { Stroke, SurfaceTool } from './surface-tool.ts';

/** What each click places, in turn. */
export function pointsOf(what: Placing): string[] {
  return what === 'markers'
    ? ['the chin', 'a wrist', 'the other wrist', 'an ankle', 'the other ankle']
    : [`where the ${what} leaves the body`, `the tip of the ${what}`];
}

/** One of the Click tool. */
interface Click {
  point: Vector;
  part: Uint32Array;
  /** Where it enlarged a selection: that, and the click before. */
  enlarged?: { selection: Uint32Array; click?: Click };
}

/** Says what parts of the surface are, adds limbs, and steers a new fit. */
export class PartEditing {
  #clicked: Click | undefined;

  constructor(private readonly controller: RigController) {
    controller.editor.watch(['rig', 'selectTool'], () => {
      this.#clicked = undefined;
    });
  }

  get canSelect(): boolean {
    const { character, rig } = this.controller.editor.state;
    return character.triangleCount > 0 && !isFilesRig(rig);
  }

  get usesLasso(): boolean {
    const { placing, selectTool } = this.controller.editor.state;
    return this.canSelect && !placing && selectTool === 'lasso';
  }

  get surfaceTool(): SurfaceTool | undefined {
    const { placing, selectTool } = this.controller.editor.state;
    if (placing) return { tap: (point) => this.#place(point) };
    if (!this.canSelect || selectTool === 'lasso') return undefined;
    if (selectTool === 'grow') return { tap: (point) => this.#grow(point) };
    if (selectTool === 'below') return { tap: (point) => this.#selectBelow(point) };
    return { stroke: (radius) => this.#brush(radius, selectTool === 'add') };
  }

  declare(kind: Part['kind']): void {
    const { editor } = this.controller;
    this.controller.changeRig(
      `Call a part ${kind === 'limb' || kind === 'prop' ? 'a ' : ''}${kind}`,
      async (character, options) => {
        const { work, selection: vertices } = editor.state;
        if (!vertices) throw new Error('Select a part first.');
        const joint = kind === 'cloth' || kind === 'scenery' ? undefined : selectedJoint(editor.state)?.name;
        // Scenery and props have shaped the skeleton, which is fitted again unless someone has worked on it.
        const refits =
          (kind === 'scenery' || kind === 'prop') && !work.corrected && !work.rig.basis.givenWeights;
        const revision = {
          keep: refits ? ('parts' as const) : ('joints' as const),
          parts: [{ kind, joint, vertices }],
        };
        // The user has seen it stand this way, and a new guess might lay it down.
        const choices = { ...work.choices, ...(refits && { up: work.choices.up ?? work.rig.report.up }) };
        const rig = await reviseWith(character, { ...work, choices }, revision, options);
        return adopt(this.controller, rig, choices, !refits, options);
      },
    );
  }

  /** Takes back the rim of what the last click selected. */
  shrink(): void {
    this.controller.enqueue(async (character) => {
      if (!this.#clicked) return;
      const { point, part: selected, enlarged } = this.#clicked;
      if (enlarged) {
        this.#clicked = enlarged.click;
        this.controller.editor.set({ selection: undefined });
        this.select(enlarged.selection, true);
        return;
      }
      const part = await character.select({ points: [point], selected, shrink: true });
      this.#clicked = { point, part };
      this.select(selected, false);
      this.select(part, true);
    });
  }

  get canShrink(): boolean {
    return this.#clicked !== undefined;
  }

  #grow(point: Vector): void {
    this.controller.enqueue(async (character) => {
      const selected = this.controller.editor.state.selection;
      const part = await character.select({ points: [point], selected });
      const taken = new Set(part);
      const enlarged = selected?.some((vertex) => taken.has(vertex))
        ? { selection: selected, click: this.#clicked }
        : undefined;
      this.#clicked = { point, part, enlarged };
      this.select(part, true);
    });
  }

  /** For a plinth, which feet blend into. */
  #selectBelow(point: Vector): void {
    this.controller.enqueue(async (character) => {
      const { editor } = this.controller;
      const up = new Vector3().fromArray(editor.state.rig.basis.stance, 3);
      const [{ positions }, level, at] = [
        await character.mesh(),
        up.dot(new Vector3(...point)),
        new Vector3(),
      ];
      const vertices = Uint32Array.from({ length: positions.length / 3 }, (_, vertex) => vertex);
      editor.set({ selection: undefined });
      this.select(
        vertices.filter((vertex) => up.dot(at.fromArray(positions, 3 * vertex)) <= level),
        true,
      );
    });
  }

  #brush(radius: number, adds: boolean): Stroke {
    let waiting: Vector[] = [];
    const apply = this.controller.latestOnly<void>(async (character) => {
      const points = waiting;
      waiting = [];
      if (points.length > 0) this.select(await character.select({ points, radius }), adds);
    });
    return {
      add(point) {
        waiting.push(point);
        apply();
      },
    };
  }

  select(vertices: Uint32Array, adds: boolean): void {
    const { editor, messages } = this.controller;
    const [before, changed] = [new Set(editor.state.selection), new Set(vertices)];
    const after = adds
      ? new Set([...before, ...changed])
      : [...before].filter((vertex) => !changed.has(vertex));
    const selection = Uint32Array.from(after);
    editor.set({ selection: selection.length > 0 ? selection : undefined });
    messages.announce(`${selection.length} vertices are selected.`);
  }

  #place(point: Vector): void {
    const { editor } = this.controller;
    if (!editor.state.placing) return;
    const { what } = editor.state.placing;
    const points = [...editor.state.placing.points, point];
    const isComplete = points.length === pointsOf(what).length;
    editor.set({ placing: isComplete ? undefined : { what, points } });
    if (isComplete && what === 'markers') this.#fit(points);
    else if (isComplete && what !== 'markers') this.#addLimb(what, points[0] ?? point, point);
  }

  #fit(markers: Vector[]): void {
    this.controller.changeRig('Fit to the markers', async (character, options) => {
      const { work } = this.controller.editor.state;
      const unsteered = {
        ...work.choices,
        plan: undefined,
        detail: undefined,
        method: undefined,
        keepSkeleton: false,
      };
      const rig = await reviseWith(
        character,
        { ...work, choices: unsteered },
        { keep: 'parts', markers },
        options,
      );
      const { body, up, front } = rig.report;
      const change = await adopt(this.controller, rig, { ...unsteered, body, up, front }, false, options);
      return { work: { ...change.work, corrected: true } };
    });
  }

  #addLimb(limb: Exclude<Placing, 'markers'>, position: Vector, end: Vector): void {
    this.controller.changeRig(`Add ${limb === 'arm' ? 'an' : 'a'} ${limb}`, async (character, options) => {
      const { work, mirror } = this.controller.editor.state;
      const edit = { kind: 'limb', limb, position, end, mirror } as const;
      const edited = await character.editJoints([edit], { ...options, method: work.choices.method });
      // The limb is then cut free, unless that would cost weights which Marrow cannot make again.
      const rig =
        edited.basis.givenWeights || work.choices.keepSkeleton
          ? edited
          : await reviseWith(character, work, { keep: 'joints' }, options);
      return {
        work: { ...(await adopt(this.controller, rig, work.choices, true, options)).work, corrected: true },
      };
    });
  }
}
