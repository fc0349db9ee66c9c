import { copyKeys } from '../api/checks/clips.js';
import { copyName } from '../api/checks/editing.js';
import { checkChoice } from '../api/checks/joints.js';
import { MOTION_NAMES } from '../api/options.js';
import { resolveMotionOptions } from '../api/settings.js';
import type { MotionVerbs } from '../api/types/motion.js';
import type { BlendShape } from '../api/types/rig.js';
import type { Platform } from './platform.js';
import type { RemoteModel } from './remote-model.js';
import { toSource } from './source.js';
import { Task } from './task.js';

export function motionVerbs(
  model: RemoteModel,
  platform: Platform,
  shapes: readonly BlendShape[],
): MotionVerbs {
  return {
    motions: async (options = {}) => model.run(new Task([], options), 'motions', () => model.binding),
    async motion(name, options = {}) {
      const task = new Task([], options);
      checkChoice('The motion', name ?? null, MOTION_NAMES);
      const settings = resolveMotionOptions(options);
      return model.run(task, 'motion', () => ({ ...model.binding, ...settings, name }));
    },
    async retarget(input, options = {}) {
      const task = new Task([], options);
      const settings = resolveMotionOptions(options);
      const source = await toSource(input, platform);
      return model.call(task, { operation: 'retarget', args: () => [model.binding, source, settings] });
    },
    async clipFromPoses(name, keys, options = {}) {
      const task = new Task([], options);
      const request = {
        name: copyName(name, 'name'),
        keys: copyKeys(keys),
        loops: options.loops ?? false,
        defaults: Object.fromEntries(shapes.map((shape) => [shape.name, shape.weight])),
      };
      return model.run(task, 'clipFromPoses', () => ({ joints: model.rig.joints, ...request }));
    },
  };
}
