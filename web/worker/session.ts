import type { Loaded } from '../files/load.js';
import type { Ask } from '../networks/networks.js';
import { AXES, type Settings } from '../options.js';
import type { Binding, Description, Operations, Outcome, Summary } from '../protocol.js';
import type { Axis, Joint, Stage, Vector } from '../types.js';
import type { Fit, Shape, Subject } from './core.js';
import { Inference } from './inference.js';
import { unusedByFit, unusedBySkin } from './unused.js';

function nearestAxis([x, y, z]: Vector): Axis {
  const along = (axis: Axis) => AXES[axis][0] * x + AXES[axis][1] * y + AXES[axis][2] * z;
  return (Object.keys(AXES) as Axis[]).reduce((best, axis) => (along(axis) > along(best) ? axis : best));
}

function describe({ humanoid, plan, up, front, confidence }: Fit): Description {
  const body = humanoid ? 'humanoid' : 'creature';
  return { body, plan, up: nearestAxis(up), front: nearestAxis(front), confidence };
}

/** One call's state. */
interface Run {
  settings: Settings;
  started: number;
  inference: Inference;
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
    private readonly ask: Ask,
  ) {
    const { warnings, ...counts } = subject.run('open', readable);
    this.#summary = { name, ...counts };
    this.#warnings = [...sideFiles.warnings, ...warnings];
    this.#pictures = sideFiles.pictures;
  }

  summary(): Summary {
    return this.#summary;
  }

  async rig(settings: Settings): Promise<Outcome> {
    const run = this.#start(settings);
    const fit = await this.#fit(run, { own: false }, true);
    const weights = await this.#bind(run, { own: false }, fit.joints);
    const finished = this.subject.run('finish', { ...settings, ...fit, ...weights });
    const { joints, warnings } = this.subject.run('adopt', finished);
    return this.#conclude(run, { ...finished, joints, own: false }, describe(fit), [
      ...fit.warnings,
      ...unusedByFit(settings, fit),
      ...warnings,
    ]);
  }

  async skin(settings: Settings): Promise<Outcome> {
    const run = this.#start(settings);
    const { joints, warnings } = this.subject.run('ownSkeleton', {});
    const description = describe(await this.#fit(run, { own: true }, false));
    const weights = await this.#bind(run, { own: true }, joints);
    return this.#conclude(run, { ...weights, joints, own: true }, description, [
      ...warnings,
      ...unusedBySkin(settings),
    ]);
  }

  async reweight(
    edited: Joint[],
    settings: Settings,
    known?: Description,
    positions?: Float32Array,
  ): Promise<Outcome> {
    const run = this.#start(settings);
    const { joints, warnings } = this.subject.run('adopt', { joints: edited });
    const description = known ?? describe(await this.#fit(run, { own: false }, false));
    const weights = await this.#bind(run, { own: false, positions }, joints);
    return this.#conclude(run, { ...weights, joints, own: false }, description, warnings);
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

  #start(settings: Settings): Run {
    const inference = new Inference(this.subject, settings.method === 'geometric' ? undefined : this.ask);
    return { settings, started: performance.now(), inference };
  }

  #fit({ settings, inference }: Run, shape: Shape, needsJoints: boolean): Promise<Fit> {
    const { body, up, front, fingers } = settings;
    this.reach('solid');
    this.subject.run('solid', shape);
    this.reach('skeleton');
    const hints = {
      humanoid: body === 'auto' ? undefined : body === 'humanoid',
      up: up && AXES[up],
      front: front && AXES[front],
      fingers: fingers === 'auto' ? undefined : fingers,
    };
    const product = needsJoints ? 'the skeleton' : 'the guesses of body, up and front';
    return inference.run('fit', { ...shape, ...hints, needsJoints }, product);
  }

  #bind({ settings: { influences }, inference }: Run, shape: Shape, joints: Joint[]) {
    this.reach('skin');
    return inference.run('bind', { ...shape, joints, influences }, 'the weights');
  }

  #conclude(
    { started, inference }: Run,
    binding: Binding,
    description: Description,
    warnings: string[],
  ): Outcome {
    const { joints } = binding;
    const { body, plan, up, front, confidence } = description;
    const report = {
      body,
      plan,
      up,
      front,
      joints: joints.length,
      confidence: Math.round(confidence * 1000) / 1000,
      warnings: [...this.#warnings, ...inference.warnings, ...warnings],
      backend: inference.backend,
      seconds: Math.round(performance.now() - started) / 1000,
    };
    return { binding, description, twists: this.subject.run('twists', { joints }), report };
  }
}
