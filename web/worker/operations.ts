import { RigError, withFile } from '../api/errors.js';
import { warned } from '../api/notices.js';
import type { MotionSettings, OutputSettings, Settings } from '../api/settings.js';
import type { Authorship, Revision, Saved } from '../api/types/editing.js';
import type { Retargeted } from '../api/types/motion.js';
import type { BoneMap, Clip, Joint, JointEdit, Pose, Rig, Touch } from '../api/types/rig.js';
import type { Contents } from '../core/marrow.js';
import { type CoreModel, toJointEdit, toRig, toRigSettings } from './core.js';
import { evidenceOperations } from './evidence.js';
import { createFileWriter } from './export/files.js';
import { checkHoldsTake } from './files/clip.js';
import { type Loaded, labelOf } from './files/load.js';
import type { Guide, Source } from './messages.js';
import { motionsFor, routinesFor } from './moves/catalogue.js';
import type { Services } from './services.js';

/** What a rigger can ask of an opened model: the core's own operations, and those that need files too. */
export type Operations = ReturnType<typeof operationsOn>;

/** Notes that another program has garbled cost only themselves. */
function readNotes(text: string | undefined): Pick<Saved, 'notes'> {
  try {
    return text === undefined ? {} : { notes: JSON.parse(text) };
  } catch {
    return {};
  }
}

/** Stands for a file's names without giving them away. It is FNV-1a. */
const tagOf = (name: string) =>
  (
    new TextEncoder().encode(name).reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5) >>>
    0
  ).toString(36);

export function operationsOn(model: CoreModel, loaded: Loaded, services: Services) {
  const { jointNames, ...counts } = model.summarise();
  const summary = { name: loaded.name, ...counts, character: counts.character + 1 };
  const write = createFileWriter(model, loaded, services);
  const usesMeshopt =
    loaded.readable.format === 'gltf' && loaded.readable.json.includes('"EXT_meshopt_compression"');
  const sourceTag = tagOf([loaded.name, ...jointNames].join('\n'));

  async function readSkeleton(source: Source) {
    try {
      return model.readTemplate((await services.load(source)).readable);
    } catch (error) {
      if (!(error instanceof RigError)) throw error;
      throw new RigError(error.code, `The skeleton "${labelOf(source)}" cannot be used. ${error.reason}`);
    }
  }

  async function rigLike(settings: Settings, { kind, source }: Guide) {
    try {
      const { readable } = await services.load(source);
      return await model.rigLike(toRigSettings(settings), readable, kind === 'piece');
    } catch (error) {
      throw Object(error).code === 'NO_MATCH' ? error : withFile(error, labelOf(source));
    }
  }

  const isLike = (guide?: Guide) => guide !== undefined && guide.kind !== 'skeleton';
  const makers = {
    async rig(settings: Settings, guide?: Guide) {
      if (guide && isLike(guide)) return toRig(await rigLike(settings, guide));
      return toRig(
        await model.rigModel(toRigSettings(settings), guide && (await readSkeleton(guide.source))),
      );
    },
    skin: async (settings: Settings, guide?: Guide) =>
      toRig(await model.skinModel(toRigSettings(settings), guide !== undefined)),
  };

  return {
    ...model,
    ...makers,
    ...evidenceOperations(model, loaded.sideFiles.pictures, services),
    summary: () => summary,
    authorship: (): Authorship => ({
      ...model.readAuthorship(),
      tag: sourceTag,
      hasWeights: model.readSavedWork() !== undefined,
    }),
    /** Makes a rig and writes it, without sending it to the caller and back. */
    async makeFile(verb: keyof typeof makers, settings: Settings, output: OutputSettings, guide?: Guide) {
      const rig = await makers[verb](settings, guide);
      return {
        rig,
        ...(await write(rig, output, (to) => model.exportRig(rig, {}, { ...to, sourceTag }, isLike(guide)))),
      };
    },
    export: (rig: Rig, contents: Contents, output: OutputSettings) =>
      write(rig, output, (to) => model.exportRig(rig, contents, to, true)),
    addClips(rig: Rig, clips: Clip[], pose: Pose | undefined, output: OutputSettings) {
      // A file that Marrow compressed stays so.
      const { compress = usesMeshopt && output.format === 'glb' && model.readAuthorship().isMarrows } =
        output;
      return write(rig, { ...output, compress }, (to) =>
        model.exportWithClips(rig, clips, pose, { ...to, sourceTag }),
      );
    },
    reweight: async (joints: Joint[], settings: Settings, previous?: Rig) =>
      toRig(await model.reweight(joints, toRigSettings(settings), previous)),
    editJoints: async (rig: Rig, edits: JointEdit[], settings: Settings) =>
      toRig(await model.applyJointEdits(rig, edits.map(toJointEdit), toRigSettings(settings))),
    touchWeights: (rig: Rig, touches: Touch[]) => toRig(model.touchWeights(rig, touches)),
    revise: async (rig: Rig, revision: Revision, settings: Settings) =>
      toRig(await model.reviseRig(rig, revision, toRigSettings(settings))),
    setCorrectives: (rig: Rig, on: boolean) => toRig(model.setCorrectives(rig, on)),
    setBoneMap: (rig: Rig, map: BoneMap) => toRig(model.setBoneMap(rig, map)),
    splitClips: services.splitClips,
    listMotions: (rig: Rig) => motionsFor(model.readPhysique(rig)),
    builtInMotions: (rig: Rig, names: Parameters<typeof routinesFor>[0], settings: MotionSettings) =>
      model.solveMoves(rig, routinesFor(names, model.readPhysique(rig), settings), settings),
    previewJoints: (rig: Rig, edits: JointEdit[]) => model.previewJointEdits(rig, edits.map(toJointEdit)),
    /** Each take need only be in one of the files. */
    async retarget(rig: Rig, sources: Source[], settings: MotionSettings): Promise<Retargeted> {
      const found: ReturnType<CoreModel['retargetFile']>[] = [];
      const isChoice = sources.length > 1 || settings.takes.length > 1;
      for (const take of settings.takes.length > 0 ? settings.takes : [undefined]) {
        const absences: unknown[] = [];
        for (const source of sources) {
          try {
            const file = await services.loadClip(source);
            if (isChoice && take !== undefined) checkHoldsTake(file, take);
            found.push(model.retargetFile(rig, file, take, settings));
          } catch (error) {
            absences.push(withFile(error, labelOf(source)));
            if (take === undefined || Object(error).code !== 'NO_CLIP') throw absences.at(-1);
          }
        }
        if (absences.length === sources.length && sources.length > 0) throw absences[0];
      }
      const notices = new Map(
        found.flatMap((each) => each.notices).map((each) => [JSON.stringify(each), each]),
      );
      const unmapped = new Set(found.flatMap((each) => each.unmapped));
      return {
        clips: found.flatMap((each) => each.clips),
        unmapped: [...unmapped],
        bones: found[0]?.bones ?? [],
        clipMap: found[0]?.clipMap ?? {},
        ...warned([...notices.values()]),
      };
    },
    saved(): Saved | undefined {
      const work = model.readSavedWork();
      if (!work) return undefined;
      const { rig, clips = [], pose, notes } = work;
      return {
        rig: toRig(rig),
        clips,
        resumed: rig.basis.origin === 'saved-work',
        ...(pose && { pose }),
        ...readNotes(notes),
      };
    },
  };
}
