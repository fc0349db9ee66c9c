import { copyKeys } from '../api/checks/clips.js';
import { copyName } from '../api/checks/editing.js';
import { checkChoice } from '../api/checks/joints.js';
import { MOTION_NAMES } from '../api/options.js';
import { resolveMotionOptions } from '../api/settings.js';
import type { MotionVerbs } from '../api/types/motion.js';
import type { MotionName } from '../api/types/options.js';
import type { Platform } from './platform.js';
import type { RemoteModel } from './remote-model.js';
import { toSource } from './source.js';
import { Task } from './task.js';

export function motionVerbs(model: RemoteModel, platform: Platform): MotionVerbs {
  return {
    motions: async (options = {}) =>
      (await model.call(new Task([], options), 'listMotions', () => [model.rig])) as MotionName[],
    ownClips: async (options = {}) => model.call(new Task([], options), 'ownClips', () => [model.rig]),
    boneMap: async (options = {}) =>
      model.call(new Task([], options), 'readBoneMap', () => [model.jointsOnly]),
    async motion(name, options = {}) {
      const task = new Task([], options);
      checkChoice('The motion', name ?? null, MOTION_NAMES);
      const settings = resolveMotionOptions(options);
      return model.call(task, 'builtInMotion', () => [model.rig, name, settings]);
    },
    async retarget(input, options = {}) {
      const task = new Task([], options);
      const settings = resolveMotionOptions(options);
      const source = await toSource(input, platform);
      return model.call(task, 'retarget', () => [model.rig, [source], settings]);
    },
    async clipFromPoses(name, keys, options = {}) {
      const task = new Task([], options);
      const details = [copyName(name, 'name'), copyKeys(keys), options.loops ?? false] as const;
      return model.call(task, 'clipFromPoses', () => [model.jointsOnly, ...details]);
    },
  };
}
