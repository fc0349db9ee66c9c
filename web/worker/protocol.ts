/** The operations that a rigger can ask of its worker. */

import type { Binding, Skin } from '../api/binding.js';
import type { MotionSettings, OutputSettings, Settings } from '../api/settings.js';
import type { Saved } from '../api/types/editing.js';
import type { Discovered, Followed, Picture } from '../api/types/evidence.js';
import type { Retargeted } from '../api/types/motion.js';
import type { FitTerm } from '../api/types/options.js';
import type { Basis, Clip, Joint, JointEdit, Report, Rig, Touch } from '../api/types/rig.js';
import type { Contents, Evidence, Footage, Source, Summary, WorkerSetup } from './messages.js';
import type { RequestOf, StageName } from './stages.js';

export type Description = Pick<Report, 'body' | 'plan' | 'up' | 'front'> &
  Pick<Basis, 'stance' | 'confidence'>;

/** A rig as the skin stage leaves it. */
export interface Outcome
  extends Omit<Rig, keyof Skin | 'limbs' | 'trunk' | 'touches' | 'correctives' | 'basis'> {
  binding: Skin;
  description: Description;
}

/** What a worker can do with an opened model. It keeps no rig: each call brings its own. */
export interface Operations extends EditOperations, EngineOperations, MotionOperations, FitOperations {
  summary(): Summary;
  stage(name: StageName, request: RequestOf<StageName>): unknown;
  rig(settings: Settings, skeleton?: Source): Promise<Rig>;
  skin(settings: Settings, skeleton?: Source): Promise<Rig>;
}

export type ResultOf<Name extends keyof Operations> = Awaited<ReturnType<Operations[Name]>>;

export type Request =
  | ({ kind: 'start' } & WorkerSetup)
  | { kind: 'close'; model: number }
  | { kind: 'call'; model: number; source?: Source; operation: keyof Operations; args: unknown[] };

export interface Delivered {
  glb: Uint8Array<ArrayBuffer>;
  /** Absent when the GLB is the file. */
  converted?: Uint8Array<ArrayBuffer>;
  warnings: string[];
}

export interface EngineOperations {
  /** With `reshapes`, a rig that was not made for the destination is first adapted to it. */
  deliver(rig: Rig, contents: Contents, output: OutputSettings, reshapes: boolean): Promise<Delivered>;
  /** The model's file as it came, with these clips too. */
  addClips(rig: Rig, clips: Clip[], output: OutputSettings): Promise<Delivered>;
}

export interface EditOperations {
  reweight(joints: Joint[], settings: Settings, rig?: Rig): Promise<Rig>;
  editJoints(rig: Rig, edits: JointEdit[], settings: Settings): Promise<Rig>;
  touchWeights(rig: Rig, touches: Touch[]): Rig;
  setCorrectives(rig: Rig, on: boolean): Rig;
  saved(): Saved | undefined;
}

export interface MotionOperations {
  retarget(binding: Binding, source: Source, settings: MotionSettings): Promise<Retargeted>;
}

export interface FitOperations {
  picture(rig: Rig, size: number): Promise<Picture>;
  followVideo(rig: Rig, video: Footage, without: FitTerm[]): Promise<Followed>;
  discover(evidence: Evidence, settings: Settings): Promise<Discovered>;
}
