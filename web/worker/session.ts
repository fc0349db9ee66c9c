import type { Loaded } from '../files/load.js';
import { AXES, type Settings } from '../options.js';
import type { Binding, Description, Operations, Summary } from '../protocol.js';
import type { Axis, Joint, Rig, Stage, Vector } from '../types.js';
import type { Fit, Subject } from './core.js';

function nearestAxis([x, y, z]: Vector): Axis {
  const along = (axis: Axis) => AXES[axis][0] * x + AXES[axis][1] * y + AXES[axis][2] * z;
  return (Object.keys(AXES) as Axis[]).reduce((best, axis) => (along(axis) > along(best) ? axis : best));
}

function describe({ humanoid, plan, up, front, confidence }: Fit): Description {
  const body = humanoid ? 'humanoid' : 'creature';
  return {
    body,
    plan,
    up: nearestAxis(up),
    front: nearestAxis(front),
    confidence: Math.round(confidence * 1000) / 1000,
  };
}

interface Plan {
  started: number;
  own: boolean;
  joints: Joint[];
  description: Description;
  warnings: string[];
}

/** The order of the stages, for one opened model. */
export class Session implements Operations {
  readonly #summary: Summary;
  readonly #warnings: string[];
  readonly #pictures: Uint8Array[];

  constructor(
    private readonly subject: Subject,
    { name, readable, sideFiles }: Loaded,
    private readonly reach: (stage: Stage) => void,
  ) {
    const { warnings, ...counts } = subject.run('open', readable);
    this.#summary = { name, ...counts };
    this.#warnings = [...sideFiles.warnings, ...warnings];
    this.#pictures = sideFiles.pictures;
  }

  summary(): Summary {
    return this.#summary;
  }

  rig(settings: Settings): Rig {
    const started = performance.now();
    const fit = this.#fit(settings, false);
    const { joints, warnings } = this.subject.run('adopt', fit);
    return this.#bind(settings, {
      started,
      own: false,
      joints,
      description: describe(fit),
      warnings: [...fit.warnings, ...warnings],
    });
  }

  skin(settings: Settings): Rig {
    const started = performance.now();
    const skeleton = this.subject.run('ownSkeleton', {});
    return this.#bind(settings, {
      started,
      own: true,
      ...skeleton,
      description: describe(this.#fit(settings, true)),
    });
  }

  reweight(joints: Joint[], settings: Settings, known?: Description): Rig {
    const started = performance.now();
    const skeleton = this.subject.run('adopt', { joints });
    return this.#bind(settings, {
      started,
      own: false,
      ...skeleton,
      description: known ?? describe(this.#fit(settings, false)),
    });
  }

  pose(binding: Binding, turns: number[]): Float32Array {
    return this.subject.run('pose', { ...binding, turns });
  }

  export(binding: Binding): Uint8Array<ArrayBuffer> {
    this.reach('write');
    return this.subject.run('write', { ...binding, pictures: this.#pictures });
  }

  close(): void {
    this.subject.delete();
  }

  #fit({ body, up, front }: Settings, own: boolean): Fit {
    this.reach('solid');
    this.subject.run('solid', { own });
    this.reach('skeleton');
    const humanoid = body === 'auto' ? undefined : body === 'humanoid';
    return this.subject.run('fit', { own, humanoid, up: up && AXES[up], front: front && AXES[front] });
  }

  #bind({ influences }: Settings, { started, own, joints, description, warnings }: Plan): Rig {
    this.reach('skin');
    const weights = this.subject.run('bind', { own, joints, influences });
    const { body, plan, up, front, confidence } = description;
    const report: Rig['report'] = {
      body,
      plan,
      up,
      front,
      joints: joints.length,
      confidence,
      warnings: [...this.#warnings, ...warnings],
      backend: 'wasm',
      seconds: Math.round(performance.now() - started) / 1000,
    };
    return { joints, ...weights, report };
  }
}
