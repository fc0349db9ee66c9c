import { copyPose } from '../api/checks/editing.js';
import { copyJoints, copyRotations, flattenRotations, isRecord } from '../api/checks/joints.js';
import { resolveOptions, resolveOutput } from '../api/settings.js';
import type { Stage } from '../api/types/calls.js';
import type { RigOptions } from '../api/types/options.js';
import type { Pose, Quaternion, Rig } from '../api/types/rig.js';
import type { Character } from '../api/types/rigger.js';
import type { Summary } from '../worker/messages.js';
import { copyContents } from './contents.js';
import { editVerbs, poseVerbs } from './editing-verbs.js';
import { fitVerbs } from './evidence-verbs.js';
import { motionVerbs } from './motion-verbs.js';
import type { Platform } from './platform.js';
import type { RemoteModel } from './remote-model.js';
import { toGuide } from './source.js';
import { Task } from './task.js';

export const RIG_STAGES: readonly Stage[] = ['solid', 'skeleton', 'skin'];

export function toCharacter(model: RemoteModel, summary: Summary, platform: Platform): Character {
  async function bind(operation: 'rig' | 'skin', options: RigOptions = {}): Promise<Rig> {
    const task = new Task(RIG_STAGES, options);
    const settings = resolveOptions(options);
    const pending = toGuide(options, platform);
    // Await only if there is one, so that any other call is queued before the caller's next one.
    const guide = pending && (await pending);
    return task.finish(model.change(task, operation, () => [settings, guide]));
  }

  return {
    ...summary,
    ...poseVerbs(model),
    ...editVerbs(model, summary.vertexCount),
    ...fitVerbs(model, platform),
    ...motionVerbs(model, platform),
    mesh: async (options = {}) => model.call(new Task([], options), 'readMesh', () => [model.rigIfAny]),
    rig: (options) => bind('rig', options),
    skin: (options) => bind('skin', options),
    async reweight(given, options = {}) {
      const task = new Task(['skin'], options);
      const [joints, settings] = [copyJoints(given), resolveOptions(options)];
      return task.finish(
        model.change(task, 'reweight', () => [joints, model.keep(settings, options), model.rigIfAny]),
      );
    },
    async pose(given, options = {}) {
      // A joint may be named `rotations`, but its rotation is a list.
      const pose = isRecord(given?.rotations) ? copyPose(given as Pose) : undefined;
      const bare = pose ? undefined : copyRotations(given as Record<string, Quaternion>);
      return model.call(new Task([], options), 'poseMesh', () => [
        model.rig,
        pose ?? { rotations: {} },
        bare && Float32Array.from(flattenRotations(model.rig.joints, bare)),
      ]);
    },
    async export(options = {}) {
      const task = new Task(['write'], options);
      const [output, contents] = [resolveOutput(options), copyContents(options)];
      const { bytes, warnings, notices } = await task.finish(
        model.call(task, 'export', () => [model.rig, contents, output]),
      );
      for (const warning of warnings) options.onWarning?.(warning);
      for (const notice of notices) options.onNotice?.(notice);
      return bytes;
    },
    dispose: () => model.dispose(),
  };
}
