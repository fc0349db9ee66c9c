import { copyClip, copyClips } from '../api/checks/clips.js';
import {
  checkRig,
  copyEdits,
  copyList,
  copyName,
  copyPick,
  copyPoint,
  copyPose,
  copyRevision,
  copyTouches,
  upgradeRig,
} from '../api/checks/editing.js';
import { checkChoice, copyBoneMap } from '../api/checks/joints.js';
import { resolveOptions } from '../api/settings.js';
import type { EditVerbs, PoseVerbs } from '../api/types/editing.js';
import type { CallOptions } from '../api/types/options.js';
import type { JointEdit, Rig, Weights } from '../api/types/rig.js';
import type { Operations } from '../worker/protocol.js';
import type { RemoteModel } from './remote-model.js';
import { Task } from './task.js';

type Posing =
  'reach' | 'lookAt' | 'limitPose' | 'keepFeetPlanted' | 'mirrorPose' | 'completePose' | 'completeClip';
type AfterRig<Name extends Posing> =
  Parameters<Operations[Name]> extends [unknown, ...infer Rest] ? Rest : never;

export function poseVerbs(model: RemoteModel): PoseVerbs {
  /** `rest` are the arguments after the rig. */
  function call<Name extends Posing>(name: Name, options: CallOptions, ...rest: AfterRig<Name>) {
    const args = () => [model.jointsOnly, ...rest] as unknown[] as Parameters<Operations[Name]>;
    return model.call(new Task([], options), name, args);
  }

  return {
    reach: async (pose, joint, target, { pole, plantFeet, limits, ...options } = {}) =>
      call('reach', options, copyPose(pose), copyName(joint, 'joint'), copyPoint(target, 'target'), {
        pole: pole === undefined ? undefined : copyPoint(pole, 'pole'),
        plantFeet,
        limits,
      }),
    lookAt: async (pose, target, options = {}) =>
      call('lookAt', options, copyPose(pose), copyPoint(target, 'target')),
    limit: async (pose, options = {}) => call('limitPose', options, copyPose(pose)),
    plantFeet: async (pose, from = { rotations: {} }, options = {}) =>
      call('keepFeetPlanted', options, copyPose(pose), copyPose(from, 'from')),
    mirrorPose: async (pose, options = {}) => call('mirrorPose', options, copyPose(pose), options.from),
    completePose: async (pose, options = {}) => call('completePose', options, copyPose(pose)),
    completeClip: async (clip, options = {}) => call('completeClip', options, copyClip(clip)),
  };
}

export function editVerbs(model: RemoteModel, vertexCount: number): EditVerbs {
  return {
    async previewJoints(given, options = {}) {
      const edits = copyEdits(given);
      const args = (): [Rig, JointEdit[]] => {
        const { positions, meshChanges } = model.rig;
        return [{ ...model.jointsOnly, positions, meshChanges }, edits];
      };
      return model.call(new Task([], options), 'previewJoints', args);
    },
    async editJoints(given, options = {}) {
      const task = new Task(['skin'], options);
      const [edits, settings] = [copyEdits(given), resolveOptions(options)];
      return task.finish(
        model.change(task, 'editJoints', () => [model.rig, edits, model.keep(settings, options)]),
      );
    },
    async touchWeights(given, options = {}) {
      return model.touch(new Task([], options), copyTouches(given));
    },
    async previewTouches(given, options = {}) {
      const touches = copyTouches(given);
      const weights = model.call(new Task([], options), 'previewTouches', () => [model.untouched, touches]);
      return weights as Promise<Weights>;
    },
    async select(given, options = {}) {
      const pick = copyPick(given);
      return model.call(new Task([], options), 'selectSurface', () => [model.untouched, pick]);
    },
    async revise(given, options = {}) {
      const task = new Task(['solid', 'skeleton', 'skin'], options);
      const [revision, settings] = [copyRevision(given), resolveOptions(options)];
      return task.finish(
        model.change(task, 'revise', () => [model.rig, revision, model.keep(settings, options)]),
      );
    },
    async carry(rig, { clips = [], poses = [] }, options = {}) {
      checkRig(rig, vertexCount);
      const from = structuredClone({ ...upgradeRig(rig), touches: [] });
      const performance = { clips: copyClips(clips), poses: copyList(poses, 'poses', copyPose) };
      return model.call(new Task([], options), 'carryPerformance', () => [
        model.untouched,
        from,
        performance,
      ]);
    },
    async setCorrectives(on, options = {}) {
      checkChoice('on', on ?? null, [true, false]);
      return model.change(new Task([], options), 'setCorrectives', () => [model.rig, on]);
    },
    async setBoneMap(given, options = {}) {
      const map = copyBoneMap(given, 'The bone map');
      return model.change(new Task([], options), 'setBoneMap', () => [model.rig, map]);
    },
    async setRig(rig, options = {}) {
      checkRig(rig, vertexCount);
      return model.setRig(new Task([], options), upgradeRig(structuredClone(rig)));
    },
    saved: async (options = {}) => model.call(new Task([], options), 'saved', () => []),
    authorship: async (options = {}) => model.call(new Task([], options), 'authorship', () => []),
  };
}
