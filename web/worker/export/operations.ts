/** The worker's side of writing a file. Every format but PLY is made from the rigged GLB. */

import { hasNames, isForeign, needsAdapting } from '../../api/adapting.js';
import { bindingOf } from '../../api/binding.js';
import { RigError } from '../../api/errors.js';
import { notice } from '../../api/notices.js';
import { PRESETS } from '../../api/presets.js';
import type { OutputSettings } from '../../api/settings.js';
import type { Pose, Rig } from '../../api/types/rig.js';
import type { Subject } from '../core.js';
import type { Editing } from '../editing.js';
import type { CodecLoader } from '../files/codecs.js';
import { folderOf } from '../files/folder.js';
import { readGltf } from '../files/gltf.js';
import { type Loaded, stemOf } from '../files/load.js';
import { SideFiles } from '../files/side-files.js';
import type { Keeping } from '../keeping.js';
import type { Delivered, EngineOperations } from '../protocol.js';
import { type Services, UPRIGHT } from '../session.js';
import type { Converted } from '../stages.js';
import { adapt } from './adapt.js';
import { describeAvatar } from './avatar.js';
import { FOREIGN_SKELETON } from './finish.js';
import { Textures } from './textures.js';

interface Opened {
  subject: Subject;
  loaded: Loaded;
  keeping: Keeping;
  editing: Editing;
  /** False for Gaussian splats. */
  hasFaces: boolean;
}

function checkFormat({ format }: OutputSettings, rig: Rig, hasFaces: boolean): void {
  const { report } = rig;
  if (format !== 'glb' && hasFaces === (format === 'ply')) {
    const reason = hasFaces
      ? 'It is a mesh, and PLY cannot hold a rig. Write GLB, FBX or VRM.'
      : `It holds Gaussian splats, which ${format.toUpperCase()} cannot. Write GLB or PLY.`;
    throw new RigError('UNSUPPORTED_FORMAT', reason);
  }
  // A file's own rig is called a humanoid only by its names. The writer also looks at its shape.
  if (format === 'vrm' && report.body !== 'humanoid' && !isForeign(rig)) {
    throw new RigError('WRONG_BODY', notice('VRM_NEEDS_HUMANOID', { plan: report.plan }));
  }
}

function warningsOfKept(rig: Rig, { for: preset }: OutputSettings): string[] {
  const differs = preset && rig.report.body === 'humanoid' && !hasNames(rig, PRESETS[preset].names);
  return differs && isForeign(rig) ? [FOREIGN_SKELETON] : [];
}

export function engineOperations(opened: Opened, services: Services & CodecLoader): EngineOperations {
  const { subject, loaded, keeping, editing, hasFaces } = opened;
  // Not `loaded` itself, which would keep the whole source in memory.
  const [stem, { pictures }] = [stemOf(loaded.name), loaded.sideFiles];
  const sourceJson = loaded.readable.format === 'gltf' ? loaded.readable.json : undefined;

  async function convert(glb: Uint8Array, rig: Rig, output: OutputSettings): Promise<Converted> {
    const files = new SideFiles(folderOf([]), stem);
    const parts = await readGltf(glb, files, () => Promise.reject(new Error('Marrow writes no Draco')));
    const textures = new Textures(parts, files, services);
    await textures.makePlain();
    const rigged = { format: 'gltf', ...parts, bytes: files.pictures } as const;
    if (output.format === 'fbx') {
      const { up, unit } = PRESETS[output.for ?? 'web'];
      const dropsTips = output.for === 'unreal' && (!isForeign(rig) || hasNames(rig, 'unreal'));
      return subject.run('writeFbx', { ...rigged, up, unit, dropsTips, unpacked: await textures.unpack() });
    }
    const { meta, warnings } = describeAvatar(output, stem, sourceJson);
    const { stance, move } = rig.basis;
    const isPlaced = move !== undefined && stance.every((value, at) => value === UPRIGHT[at]);
    const made = subject.run('writeVrm', { ...rigged, meta, stance, isPlaced });
    return { ...made, warnings: [...warnings, ...made.warnings] };
  }

  async function finish(
    glb: Delivered['glb'],
    rig: Rig,
    output: OutputSettings,
    pose: Pose = { rotations: {} },
  ): Promise<Delivered> {
    const kept = warningsOfKept(rig, output);
    if (output.format === 'glb') return { glb, warnings: kept };
    if (output.format === 'ply')
      return { glb, converted: subject.run('writeSplatPly', { ...bindingOf(rig), pose }), warnings: kept };
    const { bytes, warnings } = await convert(glb, rig, output);
    return { glb, converted: bytes, warnings: [...kept, ...warnings] };
  }

  return {
    async deliver(given, wanted, output, reshapes) {
      services.reach('write');
      checkFormat(output, given, hasFaces);
      const { rig, contents, warnings } =
        reshapes && needsAdapting(given, output)
          ? adapt(subject, editing, { rig: given, contents: wanted, output })
          : { rig: given, contents: wanted, warnings: [] };
      // A VRM rests in a T.
      const held = output.format === 'vrm' ? { ...contents, pose: undefined } : contents;
      const made = await finish(keeping.export(rig, held), rig, output, held.pose);
      return { ...made, warnings: [...new Set([...warnings, ...made.warnings])] };
    },
    addClips(rig, clips, output) {
      services.reach('write');
      checkFormat(output, rig, hasFaces);
      return finish(subject.run('addClips', { clips, pictures }), rig, output);
    },
  };
}
