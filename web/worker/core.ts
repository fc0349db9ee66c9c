/** Calls into the core. Its types are generated from wasm/pipeline/fields/fields.h. */

import { type ErrorCode, RigError } from '../api/errors.js';
import { describeNotice, type Notice, type Reason, warned } from '../api/notices.js';
import { PRESETS } from '../api/presets.js';
import { defaultsFor, type OutputSettings, type Settings } from '../api/settings.js';
import type { ReachOptions } from '../api/types/options.js';
import type { Clip, JointEdit, Pose, Rig } from '../api/types/rig.js';
import type * as Core from '../core/marrow.js';
import createCore from '../core/marrow.js';
import type { Loaded } from './files/load.js';
import type { RunNetwork } from './networks/networks.js';
import type { Tensors } from './networks/runtime.js';

/** A model inside the core, with a method for each function of wasm/bindings/js/operations.h. */
export interface CoreModel extends Core.Operations {
  close(): void;
}

export function startCore(wasmBinary: ArrayBuffer | Uint8Array): Promise<Core.Core> {
  // Every failure is also thrown, so nothing needs printing.
  return createCore({ wasmBinary, printErr() {} });
}

const KEEP = 'keep_';

function resultOf(step: Core.Step): unknown {
  if ('code' in step)
    throw new RigError(step.code as ErrorCode, (step.reason as Reason | undefined) ?? step.message);
  return 'value' in step ? step.value : undefined;
}

/** Runs each network that a call awaits, until it ends. */
async function infer(handle: Core.ModelHandle, first: Core.Step, runNetwork: RunNetwork): Promise<unknown> {
  // An output `keep_<name>` is the input `<name>` of later requests, and never enters the core.
  const kept: Tensors = {};
  let step = first;
  while ('request' in step) {
    const { model, inputs } = step.request;
    const result = await runNetwork({ model, inputs: { ...kept, ...inputs } });
    const outputs: Tensors = {};
    for (const [name, tensor] of Object.entries(result.outputs ?? {})) {
      if (name.startsWith(KEEP)) kept[name.slice(KEEP.length)] = tensor;
      else outputs[name] = tensor;
    }
    step = handle.resume({ ...result, outputs });
  }
  return resultOf(step);
}

export function openInCore(
  core: Core.Core,
  { readable, sideFiles }: Loaded,
  character: number | undefined,
  runNetwork: RunNetwork,
  onProgress: Core.OnProgress,
): CoreModel {
  const handle = new core.ModelHandle();
  // The core finds side files as it reads, so their notices are complete only afterwards.
  const opened = handle.open(
    { ...readable, character: character && character - 1 },
    () => sideFiles.notices,
    onProgress,
  );
  if ('code' in opened) handle.delete();
  resultOf(opened);
  const methods = core.operationNames().map((name) => [
    name,
    (...args: unknown[]) => {
      const step = handle.call(name, args);
      return 'request' in step ? infer(handle, step, runNetwork) : resultOf(step);
    },
  ]);
  return { ...Object.fromEntries(methods), close: () => handle.delete() };
}

export function toDestination({ for: preset, format = 'glb' }: Partial<OutputSettings>): Core.Destination {
  const { root, up, unit } = PRESETS[preset ?? 'web'];
  const style = defaultsFor(preset, format);
  return { preset, format, style, root, isZUp: up === '+z', inCentimetres: unit === 'cm' };
}

export function toRigSettings(settings: Settings): Core.RigSettings {
  const { body, plan, fingers } = settings;
  return {
    ...settings,
    body: body === 'auto' ? undefined : body,
    plan: plan === 'auto' ? undefined : plan,
    fingers: fingers === 'auto' ? undefined : fingers,
    destination: toDestination(settings),
  };
}

export function toJointEdit(edit: JointEdit): Core.JointEdit {
  const centre = 'centre' in edit && edit.centre;
  return { ...edit, centre: Boolean(centre), view: Array.isArray(centre) ? centre : undefined };
}

/** The core's rig, with the sentences of its notices. */
export function toRig({ flaws, cuts, report, ...rig }: Core.Rig): Rig {
  const { notices, backend, seconds, ...facts } = report;
  const withMessage = (mark: Core.Flaw) => ({ ...mark, message: describeNotice(mark.notice as Notice) });
  return {
    ...rig,
    flaws: flaws.map(withMessage),
    cuts: cuts.map(withMessage),
    report: { ...facts, ...warned(notices), backend, seconds },
  } as Rig;
}

/** The path of every member, at any depth. */
type Paths<Type> = Type extends readonly (infer Item)[]
  ? Paths<Item>
  : Type extends ArrayBufferView | string | number | boolean | undefined
    ? never
    : { [Key in keyof Type & string]-?: Key | `${Key}.${Paths<Type[Key]>}` }[keyof Type & string];

type Unshared<One, Other> = Exclude<Paths<One>, Paths<Other>> | Exclude<Paths<Other>, Paths<One>>;
type None<Names extends never> = Names;

/** Assignment lets an optional member go unnoticed under another name. This does not compile if one has. */
export type MisnamedMembers = None<
  | Exclude<Unshared<Rig, Core.Rig>, 'report.warnings' | 'flaws.message' | 'cuts.message'>
  | Unshared<Clip, Core.Clip>
  | Unshared<Pose, Core.Pose>
  | Unshared<JointEdit, Omit<Core.JointEdit, 'view'>>
  | Unshared<Omit<ReachOptions, 'signal' | 'onProgress'>, Core.ReachOptions>
  | Unshared<Omit<Settings, 'for' | 'format'>, Omit<Core.RigSettings, 'destination'>>
>;
