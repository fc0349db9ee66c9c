import { copyKeys } from '../api/checks/clips.js';
import { copyName } from '../api/checks/editing.js';
import { checkChoice } from '../api/checks/joints.js';
import { MOTION_NAMES } from '../api/motions.js';
import { resolveMotionOptions } from '../api/settings.js';
import type { MotionVerbs } from '../api/types/motion.js';
import type { Clip } from '../api/types/rig.js';
import type { Platform } from './platform.js';
import type { RemoteModel } from './remote-model.js';
import { toSource } from './source.js';
import { Task } from './task.js';

export function motionVerbs(model: RemoteModel, platform: Platform): MotionVerbs {
  return {
    motions: async (options = {}) => model.call(new Task([], options), 'listMotions', () => [model.rig]),
    ownClips: async (options = {}) => model.call(new Task([], options), 'ownClips', () => [model.rig]),
    boneMap: async (options = {}) =>
      model.call(new Task([], options), 'readBoneMap', () => [model.jointsOnly]),
    async motion(name, options = {}) {
      const task = new Task([], options);
      checkChoice('The motion', name ?? null, MOTION_NAMES);
      const settings = resolveMotionOptions(options);
      return (await model.call(task, 'builtInMotions', () => [model.untouched, [name], settings]))[0] as Clip;
    },
    async splitClips(input, options = {}) {
      const task = new Task([], options);
      const source = await toSource(input, platform);
      return model.call(task, 'splitClips', () => [source]);
    },
    async retarget(input, options = {}) {
      const task = new Task([], options);
      const settings = resolveMotionOptions(options);
      const source = await toSource(input, platform);
      return model.call(task, 'retarget', () => [model.untouched, [source], settings]);
    },
    async clipFromPoses(name, keys, options = {}) {
      const task = new Task([], options);
      const details = [copyName(name, 'name'), copyKeys(keys), options.loops ?? false] as const;
      return model.call(task, 'clipFromPoses', () => [model.jointsOnly, ...details]);
    },
  };
}
