/** The worker's side of correcting a rig: what follows new weights, and what carries over to them. */

import { bindingOf, figureOf, shapeOf } from '../api/binding.js';
import type { Settings } from '../api/settings.js';
import type { Joint, JointEdit, Rig, Touch } from '../api/types/rig.js';
import type { Subject } from './core.js';
import type { Outcome } from './protocol.js';
import type { Session } from './session.js';

/** Touches follow their joint through a rename. When it goes, a pin passes to the nearest joint above. */
function carryTouches({ touches, joints: before }: Rig, after: Joint[], sources: number[]): Touch[] {
  return touches.flatMap((touch): Touch[] => {
    if (touch.kind === 'smooth') return [touch];
    let source = before.findIndex(({ name }) => name === touch.joint);
    while (source >= 0) {
      const heir = after[sources.indexOf(source)];
      if (heir?.deforms) return [{ ...touch, joint: heir.name }];
      source = touch.kind === 'pin' ? (before[source] as Joint).parent : -1;
    }
    return [];
  });
}

export class Editing {
  constructor(
    private readonly subject: Subject,
    private readonly session: Session,
  ) {}

  /** A rig from the skin stage's outcome. */
  toRig({ binding, description, ...rest }: Outcome, wantsCorrectives: boolean, touches: Touch[] = []): Rig {
    const { own, wasOwn, move, armature, positions, ...plain } = binding;
    const { stance, confidence } = description;
    const rig = {
      ...plain,
      ...(positions && { positions }),
      ...rest,
      ...this.subject.run('bodyParts', { joints: plain.joints, stance }),
      touches: [],
      correctives: [],
      basis: {
        own,
        ...(wasOwn && { wasOwn }),
        ...(move && { move }),
        ...(armature && { armature }),
        stance,
        confidence,
      },
    };
    return this.setCorrectives(this.#touch(rig, touches), wantsCorrectives);
  }

  reweight(joints: Joint[], settings: Settings, rig?: Rig): Promise<Rig> {
    const sources = joints.map((joint) => rig?.joints.findIndex(({ name }) => name === joint.name) ?? -1);
    return this.#reweight(joints, sources, settings, rig);
  }

  async editJoints(rig: Rig, edits: JointEdit[], settings: Settings): Promise<Rig> {
    const { joints, sources } = this.subject.run('editJoints', { ...shapeOf(rig), ...figureOf(rig), edits });
    const isRenamed = edits.length > 0 && edits.every(({ kind }) => kind === 'rename');
    // A twist bone is known by its name, so renaming one changes what the weights should be.
    const twists = this.subject.run('twists', { joints });
    if (!isRenamed || twists.length !== rig.twists.length || settings.influences !== rig.influences)
      return this.#reweight(joints, sources, settings, rig);
    const adopted = this.subject.run('adopt', { joints });
    const warnings = [...new Set([...rig.report.warnings, ...this.#newsIn(adopted.warnings, rig)])];
    const renamed = {
      ...rig,
      joints: adopted.joints,
      ...this.subject.run('bodyParts', { ...figureOf(rig), joints: adopted.joints }),
      touches: carryTouches(rig, adopted.joints, sources),
      basis: { ...rig.basis, own: false, ...(rig.basis.own && { wasOwn: true }) },
      report: { ...rig.report, warnings },
    };
    return this.setCorrectives(renamed, settings.correctives);
  }

  touchWeights(rig: Rig, given: Touch[]): Rig {
    const touches = given.flatMap(({ mirror, ...touch }) =>
      mirror ? [touch, this.#mirror(rig, touch)] : [touch],
    );
    return this.setCorrectives(this.#touch(rig, touches), rig.correctives.length > 0);
  }

  setCorrectives(rig: Rig, on: boolean): Rig {
    const correctives = on ? this.subject.run('correctives', bindingOf(rig)) : [];
    if (correctives) return { ...rig, correctives };
    const warnings = [
      ...new Set([...rig.report.warnings, 'Splats have no shapes, so it gets no correctives.']),
    ];
    return { ...rig, report: { ...rig.report, warnings } };
  }

  async #reweight(joints: Joint[], sources: number[], settings: Settings, rig?: Rig): Promise<Rig> {
    if (!rig) return this.toRig(await this.session.reweight(joints, settings), settings.correctives);
    const { own, wasOwn, move, armature, stance, confidence, resumed, isStandard, for: preset } = rig.basis;
    const shape = { own: false, wasOwn: own || wasOwn, positions: rig.positions };
    const outcome = await this.session.reweight(
      joints,
      settings,
      { ...rig.report, stance, confidence },
      shape,
    );
    outcome.binding = { ...outcome.binding, ...shape, move, armature };
    outcome.report.warnings = this.#newsIn(outcome.report.warnings, rig);
    const next = this.toRig(
      outcome,
      settings.correctives,
      carryTouches(rig, outcome.binding.joints, sources),
    );
    const kept = {
      ...(resumed && { resumed }),
      ...(isStandard && { isStandard }),
      ...(preset && { for: preset }),
    };
    return { ...next, basis: { ...next.basis, ...kept } };
  }

  /** Editing resumed work replaces the file's skeleton only with its next version, which needs no warning. */
  #newsIn(warnings: string[], { basis, joints }: Rig): string[] {
    const expected = basis.resumed ? this.subject.run('adopt', { joints }).warnings : [];
    return warnings.filter((warning) => !expected.includes(warning));
  }

  #touch(rig: Rig, touches: Touch[]): Rig {
    if (touches.length === 0) return rig;
    const weights = this.subject.run('touchWeights', { ...bindingOf(rig), touches });
    return { ...rig, ...weights, touches: [...rig.touches, ...touches] };
  }

  #mirror(rig: Rig, touch: Touch): Touch {
    const { joint, points } = this.subject.run('mirrorTouch', { ...shapeOf(rig), ...figureOf(rig), touch });
    if (touch.kind === 'pin') return { ...touch, joint, point: points[0] ?? touch.point };
    return touch.kind === 'paint' ? { ...touch, joint, points } : { ...touch, points };
  }
}
