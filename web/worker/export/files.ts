/** The worker's side of writing: it converts textures, and joins the core's pieces and its own pictures. */
import { RigError } from '../../api/errors.js';
import { notice, warned } from '../../api/notices.js';
import { hasBudget, type OutputSettings } from '../../api/settings.js';
import type { OutputFormat } from '../../api/types/output.js';
import type { Rig } from '../../api/types/rig.js';
import type { FilePiece, Notice, Output } from '../../core/marrow.js';
import { type CoreModel, toDestination } from '../core.js';
import { type Loaded, stemOf } from '../files/load.js';
import type { Services } from '../services.js';
import { describeAvatar } from './avatar.js';
import { loadBudget } from './budget.js';
import { Textures } from './textures.js';

function checkFormat(format: OutputFormat, { report, basis }: Rig, hasFaces: boolean): void {
  if (format !== 'glb' && hasFaces === (format === 'ply')) {
    const reason = hasFaces
      ? 'It is a mesh, and PLY cannot hold a rig. Write GLB, FBX or VRM.'
      : `It holds Gaussian splats, which ${format.toUpperCase()} cannot. Write GLB or PLY.`;
    throw new RigError('UNSUPPORTED_FORMAT', reason);
  }
  // Another program's rig is called a humanoid only by its names. The writer also looks at its shape.
  if (format === 'vrm' && report.body !== 'humanoid' && basis.origin !== 'file') {
    throw new RigError('WRONG_BODY', notice('VRM_NEEDS_HUMANOID', { plan: report.plan }));
  }
}

export function createFileWriter(model: CoreModel, loaded: Loaded, services: Services) {
  // Not `loaded` itself, which would keep the whole source in memory.
  const [stem, { pictures }] = [stemOf(loaded.name), loaded.sideFiles];
  const sourceJson = loaded.readable.format === 'gltf' ? loaded.readable.json : undefined;
  const hasFaces = model.summarise().triangleCount > 0;

  /** `run` calls the core, and returns its notices. */
  return async function writeFiles(rig: Rig, settings: OutputSettings, run: (output: Output) => Notice[]) {
    const { format } = settings;
    services.reach('write');
    checkFormat(format, rig, hasFaces);
    if (!hasFaces && hasBudget(settings))
      throw new RigError(
        'UNSUPPORTED_FORMAT',
        'It holds Gaussian splats. Only a mesh can be simplified or compressed.',
      );
    const textures = new Textures(model.listTextures(), pictures, services);
    const avatar = format === 'vrm' ? describeAvatar(settings, stem, sourceJson) : undefined;
    const files = {} as Record<OutputFormat, Uint8Array<ArrayBuffer>>;
    const notices = run({
      destination: toDestination(settings),
      budget: await loadBudget(settings),
      scaled: settings.textureSize ? await textures.scale(settings.textureSize) : undefined,
      images: format === 'fbx' || format === 'vrm' ? await textures.makePlain() : undefined,
      baked: format === 'fbx' ? await textures.bake() : undefined,
      vrmMeta: avatar?.meta,
      clipsOnly: settings.clipsOnly,
      write({ format: file, fileSize, offset, bytes, picture }: FilePiece) {
        files[file] ??= new Uint8Array(fileSize);
        files[file].set(textures.pictures[picture ?? -1] ?? bytes, offset);
      },
    });
    return {
      glb: files.glb,
      format,
      bytes: files[format],
      ...warned(avatar?.notices ?? [], textures.notices, notices),
    };
  };
}
