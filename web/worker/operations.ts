import type { Subject } from './core.js';
import { Editing } from './editing.js';
import { fitOperations, type ReelOpener } from './evidence.js';
import { engineOperations } from './export/operations.js';
import type { CodecLoader } from './files/codecs.js';
import type { Loaded } from './files/load.js';
import { Keeping } from './keeping.js';
import { type ClipLoader, motionOperations } from './motion.js';
import type { Operations } from './protocol.js';
import { type Services, Session } from './session.js';

/** Opens a model in a subject, and returns all that can be done with it. */
export function openModel(
  subject: Subject,
  loaded: Loaded,
  services: Services & ClipLoader & ReelOpener & CodecLoader,
): Operations {
  const { name, readable, sideFiles } = loaded;
  const { warnings, ...counts } = subject.run('open', readable);
  const { pictures } = sideFiles;
  const noticed = [...sideFiles.warnings, ...warnings];
  const session = new Session(subject, noticed, services);
  const keeping = new Keeping(subject, pictures, noticed);
  const editing = new Editing(subject, session);
  return {
    ...motionOperations(subject, services),
    ...engineOperations({ subject, loaded, keeping, editing, hasFaces: counts.triangleCount > 0 }, services),
    ...fitOperations({ subject, session, editing, pictures }, services),
    summary: () => ({ name, ...counts }),
    stage: (stage, request) => subject.run(stage, request),
    async rig(settings, skeleton) {
      const rig = editing.toRig(await session.rig(settings, skeleton), settings.correctives);
      return settings.for ? { ...rig, basis: { ...rig.basis, for: settings.for } } : rig;
    },
    skin: async (settings, skeleton) =>
      editing.toRig(await session.skin(settings, skeleton), settings.correctives),
    reweight: (joints, settings, rig) => editing.reweight(joints, settings, rig),
    editJoints: (rig, edits, settings) => editing.editJoints(rig, edits, settings),
    touchWeights: (rig, touches) => editing.touchWeights(rig, touches),
    setCorrectives: (rig, on) => editing.setCorrectives(rig, on),
    saved: () => keeping.saved(counts.hasSavedWork),
  };
}
