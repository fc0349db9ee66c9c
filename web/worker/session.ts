import type { Shape, Skin } from '../api/binding.js';
import { RigError } from '../api/errors.js';
import { AXES, nearestAxis, RIG_DEFAULTS, type Settings } from '../api/settings.js';
import type { Stage } from '../api/types/calls.js';
import type { Joint } from '../api/types/rig.js';
import type { Subject } from './core.js';
import { finishFor, sizeWarnings } from './export/finish.js';
import { type Loaded, labelOf } from './files/load.js';
import { Inference } from './inference.js';
import type { Source } from './messages.js';
import type { Ask } from './networks/networks.js';
import type { Description, Outcome } from './protocol.js';
import type { Fit, Generated, GivenSkeleton, ResultOf, Verdict } from './stages.js';
import { unusedByFit, unusedBySkin, unusedWithoutTokens } from './unused.js';

// Of the skin's verdict, which runs from 0 to 1.
const TORN = 0.5;
export const UPRIGHT = [1, 0, 0, 0, 1, 0, 0, 0, 1];

function describe({ humanoid, plan, up, front, stance, confidence }: Fit): Description {
  const body = humanoid ? 'humanoid' : 'creature';
  return { body, plan, up: nearestAxis(up), front: nearestAxis(front), stance, confidence };
}

/** One call's state. */
interface Run {
  settings: Settings;
  started: number;
  inference: Inference;
  warnings: string[];
}

/** What the worker does for all its models. */
export interface Services {
  /** `share` is how much of the stage is done. */
  reach(stage: Stage, share?: number): void;
  ask: Ask;
  load(source: Source): Promise<Loaded>;
}

/** The order of the stages that make a skeleton and its weights, for one opened model. */
export class Session {
  /** `warnings` are those of opening the file. */
  constructor(
    private readonly subject: Subject,
    private readonly warnings: string[],
    private readonly services: Services,
  ) {}

  async rig(settings: Settings, skeleton?: Source): Promise<Outcome> {
    const run = this.#start(skeleton ? { ...settings, fingers: RIG_DEFAULTS.fingers } : settings);
    const given = skeleton && (await this.#readSkeleton(skeleton));
    const guess = await this.#fit(run, { own: false }, true);
    const { fit, bound, others, isSampled } = await this.#choose(run, guess);
    const placed = settings.upright ? { ...fit, stance: UPRIGHT } : fit;
    run.warnings.push(
      ...fit.warnings,
      ...unusedByFit(settings, fit, given !== undefined),
      ...(isSampled ? [] : unusedWithoutTokens(settings)),
    );
    const wanted = finishFor(settings, given !== undefined);
    const sampled = { ...bound, alternatives: given ? [] : others.map(({ joints }) => joints) };
    const { alternatives, ...finished } = {
      ...sampled,
      ...this.subject.run('finish', { ...wanted, ...fit, ...sampled }),
      own: false,
    };
    const rig = given ? await this.#graft(run, placed, finished, given) : finished;
    const { joints, warnings } = this.subject.run('adopt', rig);
    run.warnings.push(...warnings, ...sizeWarnings(wanted, rig));
    return { ...this.#conclude(run, { ...rig, joints }, describe(placed)), alternatives };
  }

  async skin(settings: Settings, skeleton?: Source): Promise<Outcome> {
    const run = this.#start(settings);
    const { joints, warnings } = this.subject.run('ownSkeleton', {});
    run.warnings.push(...warnings, ...unusedBySkin(settings, skeleton !== undefined));
    const description = describe(await this.#fit(run, { own: true }, false));
    const bound = await this.#bind(run, { own: true }, joints);
    return this.#conclude(run, { ...bound, joints, own: true }, description);
  }

  async reweight(
    edited: Joint[],
    settings: Settings,
    known?: Description,
    shape: Shape = { own: false },
  ): Promise<Outcome> {
    const run = this.#start(settings);
    const { joints, warnings } = this.subject.run('adopt', { joints: edited });
    run.warnings.push(...warnings);
    const description = known ?? describe(await this.#fit(run, { own: false }, false));
    const bound = await this.#bind(run, shape, joints);
    return this.#conclude(run, { ...bound, joints, own: false }, description);
  }

  /** `find` makes a rig from evidence, given what geometry says of the body. */
  async discover(settings: Settings, find: (fit: Fit) => Promise<ResultOf<'discover'>>) {
    const run = this.#start(settings);
    const fit = await this.#fit(run, { own: false }, false);
    const { clips, plan, confidence, warnings, ...found } = await find(fit);
    run.warnings.push(...warnings);
    const description = describe({ ...fit, plan, confidence, humanoid: false });
    return { ...this.#conclude(run, { ...found, own: false }, description), clips };
  }

  #start(settings: Settings): Run {
    const inference = new Inference(
      this.subject,
      settings.method === 'geometric' ? undefined : this.services.ask,
    );
    return { settings, started: performance.now(), inference, warnings: [] };
  }

  #fit({ settings, inference }: Run, shape: Shape, needsJoints: boolean): Promise<Fit> {
    const { body, up, front, fingers } = settings;
    this.services.reach('solid');
    this.subject.run('solid', shape);
    this.services.reach('skeleton');
    const hints = {
      humanoid: body === 'auto' ? undefined : body === 'humanoid',
      up: up && AXES[up],
      front: front && AXES[front],
      fingers: fingers === 'auto' ? undefined : fingers,
    };
    const product = needsJoints ? 'the skeleton' : 'the guesses of body, up and front';
    return inference.run('fit', { ...shape, ...hints, needsJoints }, product);
  }

  /** The best sample, weighted. Where its skin tears, `auto` takes the geometric skeleton if that tears less. */
  async #choose(run: Run, guess: Fit) {
    const samples = await this.#generate(run, guess);
    const [best, ...others] = samples;
    const bindGuess = () => this.#bind(run, { own: false }, guess.joints);
    if (!best) return { fit: guess, bound: await bindGuess(), others, isSampled: false };
    const bound = await this.#bind(run, { own: false }, best.joints, best.skinTokens);
    const plain = run.settings.method === 'auto' && bound.quality < TORN ? await bindGuess() : undefined;
    if (plain && plain.quality > bound.quality)
      return { fit: guess, bound: plain, others: samples.slice(0, -1), isSampled: true };
    return { fit: { ...guess, ...best, isStandard: false }, bound, others, isSampled: true };
  }

  /** `auto` takes the path that measures best: the cascade for a humanoid, and tokens for any other body. */
  async #generate({ settings: { method, seed, detail }, inference }: Run, guess: Fit): Promise<Generated[]> {
    // Where the first networks failed, these would only fail again.
    if (inference.backend === 'geometric' || (method === 'auto' && guess.humanoid)) return [];
    const instead = guess.isStandard ? 'the humanoid networks' : undefined;
    return inference.run('generate', { ...guess, seed, detail }, 'the skeleton', instead);
  }

  #bind(
    { settings: { influences }, inference }: Run,
    shape: Shape,
    joints: Joint[],
    skinTokens?: Uint16Array,
  ) {
    this.services.reach('skin');
    return inference.run('bind', { ...shape, joints, influences, skinTokens }, 'the weights');
  }

  async #readSkeleton(source: Source): Promise<GivenSkeleton> {
    try {
      return this.subject.run('readSkeleton', (await this.services.load(source)).readable);
    } catch (error) {
      if (!(error instanceof RigError)) throw error;
      throw new RigError(error.code, `The skeleton "${labelOf(source)}" cannot be used. ${error.reason}`);
    }
  }

  /** Puts the user's skeleton in the place of a finished rig's, and weights it. */
  async #graft(run: Run, fit: Fit, rig: Skin, given: GivenSkeleton): Promise<Skin & Verdict> {
    const { byName, ...grafted } = this.subject.run('graft', { ...fit, ...rig, given });
    if (fit.isStandard && !byName) {
      run.warnings.push(
        "The skeleton's names do not tell its arms and legs, so it was fitted by shape. Check its joints.",
      );
    }
    return { ...rig, ...grafted, ...(await this.#bind(run, rig, grafted.joints)) };
  }

  #conclude(run: Run, { flaws, quality, ...skin }: Skin & Verdict, description: Description): Outcome {
    const { warning, ...held } =
      this.subject.run('holdScenery', { ...skin, stance: description.stance }) ?? {};
    if (warning) run.warnings.push(warning);
    const binding = { ...skin, ...held };
    const { joints } = binding;
    const { body, plan, up, front, confidence } = description;
    const messages = flaws.map(({ message }) => message);
    const report = {
      body,
      plan,
      up,
      front,
      joints: joints.length,
      confidence: Math.round(confidence * quality * 1000) / 1000,
      warnings: [...new Set([...this.warnings, ...run.inference.warnings, ...run.warnings, ...messages])],
      backend: run.inference.backend,
      seconds: Math.round(performance.now() - run.started) / 1000,
    };
    return {
      binding,
      description,
      twists: this.subject.run('twists', { joints }),
      flaws,
      alternatives: [],
      report,
    };
  }
}
