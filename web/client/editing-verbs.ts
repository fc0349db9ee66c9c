import { shapeOf } from '../api/binding.js';
import { copyClip } from '../api/checks/clips.js';
import { checkRig, copyEdits, copyName, copyPoint, copyPose, copyTouches } from '../api/checks/editing.js';
import { checkChoice } from '../api/checks/joints.js';
import { resolveOptions } from '../api/settings.js';
import type { EditVerbs, PoseVerbs } from '../api/types/editing.js';
import type { Pose } from '../api/types/rig.js';
import type { RemoteModel } from './remote-model.js';
import { Task } from './task.js';

type Posing = 'reach' | 'lookAt' | 'limit' | 'plantFeet' | 'mirrorPose' | 'completePose';

export function poseVerbs(model: RemoteModel): PoseVerbs {
  function change(stage: Posing, task: Task, pose: Pose, details: object = {}): Promise<Pose> {
    const copy = copyPose(pose);
    return model.run(task, stage, () => ({ ...model.figure, pose: copy, ...details }));
  }

  return {
    async reach(pose, joint, target, options = {}) {
      return change('reach', new Task([], options), pose, {
        joint: copyName(joint, 'joint'),
        target: copyPoint(target, 'target'),
        pole: options.pole === undefined ? undefined : copyPoint(options.pole, 'pole'),
        plantFeet: options.plantFeet,
        limits: options.limits,
      });
    },
    lookAt: async (pose, target, options = {}) =>
      change('lookAt', new Task([], options), pose, { target: copyPoint(target, 'target') }),
    limit: async (pose, options = {}) => change('limit', new Task([], options), pose),
    plantFeet: async (pose, from = { rotations: {} }, options = {}) =>
      change('plantFeet', new Task([], options), pose, { from: copyPose(from, 'from') }),
    async mirrorPose(pose, options = {}) {
      const task = new Task([], options);
      return change('mirrorPose', task, pose, { from: options.from });
    },
    completePose: async (pose, options = {}) => change('completePose', new Task([], options), pose),
    async completeClip(given, options = {}) {
      const clip = copyClip(given);
      return model.run(new Task([], options), 'completeClip', () => ({ ...model.figure, clip }));
    },
  };
}

export function editVerbs(model: RemoteModel, vertexCount: number): EditVerbs {
  return {
    async previewJoints(given, options = {}) {
      const edits = copyEdits(given);
      const request = () => ({ ...shapeOf(model.rig), ...model.figure, edits });
      return (await model.run(new Task([], options), 'editJoints', request)).joints;
    },
    async editJoints(given, options = {}) {
      const task = new Task(['skin'], options);
      const [edits, settings] = [copyEdits(given), resolveOptions(options)];
      return task.finish(
        model.change(task, 'editJoints', () => [model.rig, edits, model.keep(settings, options)]),
      );
    },
    async touchWeights(given, options = {}) {
      const touches = copyTouches(given);
      return model.change(new Task([], options), 'touchWeights', () => [model.rig, touches]);
    },
    async setCorrectives(on, options = {}) {
      checkChoice('on', on ?? null, [true, false]);
      return model.change(new Task([], options), 'setCorrectives', () => [model.rig, on]);
    },
    async setRig(rig, options = {}) {
      checkRig(rig, vertexCount);
      return model.setRig(new Task([], options), structuredClone(rig));
    },
    saved: async (options = {}) => model.call(new Task([], options), { operation: 'saved', args: () => [] }),
  };
}
