/** The worker's side of keeping work: the record that a written file holds, and reading it back. */

import { bindingOf, type Figure, figureOf } from '../api/binding.js';
import { checkRig, copyName, copyPose } from '../api/checks/editing.js';
import { RigError } from '../api/errors.js';
import { nearestAxis } from '../api/settings.js';
import type { Saved } from '../api/types/editing.js';
import type { Basis, Limb, Pose, Report, Rig, Vector } from '../api/types/rig.js';
import type { Subject } from './core.js';
import type { Contents } from './messages.js';
import type { OwnRig } from './stages.js';

/** Version 1 of `skins[0].extras.marrow`, without what the core adds. A change here needs a new version. */
interface WorkRecord
  extends Figure,
    Pick<Rig, 'limbs' | 'trunk' | 'touches' | 'flaws'>,
    Pick<Basis, 'armature' | 'confidence'>,
    Pick<Contents, 'pose' | 'notes'> {
  /** Without the time, so that the same rig always gives the same file. */
  report: Omit<Report, 'seconds'>;
}

const CHANGED =
  'Another program changed its rig after Marrow saved it, so only its skeleton, weights and clips are used.';

function planOf(limbs: Limb[]): string {
  const legs = limbs.filter(({ kind }) => kind === 'leg').length;
  return ['legless', 'biped', 'quadruped'][Math.ceil(legs / 2)] ?? 'multiped';
}

export class Keeping {
  /** `warnings` are those of opening the file. */
  constructor(
    private readonly subject: Subject,
    private readonly pictures: Uint8Array[],
    private readonly warnings: string[],
  ) {}

  export(rig: Rig, { clips, pose, notes }: Contents): Uint8Array<ArrayBuffer> {
    const { limbs, trunk, touches, flaws, correctives } = rig;
    const { armature, confidence, resumed } = rig.basis;
    const { seconds, ...report } = rig.report;
    const record: WorkRecord = {
      ...figureOf(rig),
      limbs,
      trunk,
      touches,
      flaws,
      armature,
      confidence,
      report,
      pose,
      notes,
    };
    const contents = { correctives, clips, pose, resumed, record: JSON.stringify(record) };
    return this.subject.run('write', { ...bindingOf(rig), ...contents, pictures: this.pictures });
  }

  saved(hasRecord: boolean): Saved | undefined {
    const own = this.subject.run('saved', { own: true });
    if (!own) return undefined;
    const plain = this.#plainRig(own);
    const work = own.record === undefined ? undefined : this.#resume(plain, JSON.parse(own.record));
    if (hasRecord && !work) plain.report.warnings.push(CHANGED);
    return { rig: plain, clips: own.clips, resumed: work !== undefined, ...work };
  }

  #plainRig({ joints, influences, skinIndices, skinWeights, stance, humanoid, warnings }: OwnRig): Rig {
    const parts = this.subject.run('bodyParts', { joints, stance });
    const report: Report = {
      body: humanoid ? 'humanoid' : 'creature',
      plan: planOf(parts.limbs),
      up: nearestAxis(stance.slice(3, 6) as Vector),
      front: nearestAxis(stance.slice(6) as Vector),
      joints: joints.length,
      confidence: 1,
      warnings: [...this.warnings, ...warnings],
      backend: 'geometric',
      seconds: 0,
    };
    const twists = this.subject.run('twists', { joints });
    const isStandard = humanoid && this.subject.run('isStandard', { joints });
    const basis = { own: true, ...(isStandard && { isStandard }), stance, confidence: 1 };
    return {
      joints,
      influences,
      skinIndices,
      skinWeights,
      twists,
      ...parts,
      flaws: [],
      alternatives: [],
      touches: [],
      correctives: [],
      report,
      basis,
    };
  }

  /** Undefined for a record that is not whole, which is then as good as none. */
  #resume(plain: Rig, record: WorkRecord): { rig: Rig; pose?: Pose; notes?: unknown } | undefined {
    try {
      const { joints, touches, flaws, stance, armature, confidence, report, pose, notes } = record;
      const rig: Rig = {
        ...plain,
        joints,
        touches,
        flaws,
        correctives: record.correctives.map((each) => ({
          ...each,
          ...this.subject.run('readCorrective', { name: copyName(each?.name, "A corrective's name") }),
        })),
        report: { ...plain.report, ...report },
        basis: { own: true, resumed: true, ...(armature && { armature }), stance, confidence },
      };
      checkRig(rig, plain.skinWeights.length / plain.influences);
      if (rig.correctives.some(({ vertices }) => vertices.length === 0)) return undefined;
      return {
        rig: {
          ...rig,
          twists: this.subject.run('twists', { joints }),
          ...this.subject.run('bodyParts', { joints, stance }),
        },
        ...(pose && { pose: copyPose(pose) }),
        ...(notes !== undefined && { notes: JSON.parse(notes) }),
      };
    } catch (error) {
      if (error instanceof RigError || error instanceof TypeError || error instanceof SyntaxError)
        return undefined;
      throw error;
    }
  }
}
