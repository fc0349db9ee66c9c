import type { Platform } from '../client/platform.js';
import type { RemoteModel } from '../client/remote-model.js';
import { toSource } from '../client/source.js';
import { Task } from '../client/task.js';
import { checkChoice } from '../options.js';
import { copyFlag, copyName } from '../pose/checks.js';
import type { BlendShape } from '../pose/types.js';
import { copyKeys } from './clips.js';
import { MOTION_NAMES, resolveMotionOptions } from './options.js';
import type { MotionVerbs } from './types.js';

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
        loops: copyFlag(options.loops, 'loops') ?? false,
        defaults: Object.fromEntries(shapes.map((shape) => [shape.name, shape.weight])),
      };
      return model.run(task, 'clipFromPoses', () => ({ joints: model.rig.joints, ...request }));
    },
  };
}
