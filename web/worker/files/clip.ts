import { RigError } from '../../api/errors.js';
import { CLIP_EXTENSIONS, extensionOf } from '../../api/file-types.js';
import type { NamedFile } from '../../api/types/calls.js';
import type { Host } from '../host.js';
import type { Source } from '../messages.js';
import { asUtf8, headOf, readEntry } from './bytes.js';
import { detectFormat, type Format } from './detect.js';
import type { DracoLoader } from './draco.js';
import { baseNameOf, type Entry } from './folder.js';
import { chooseModel, isLitter, loadModel, locate, type Readable, stemOf } from './load.js';

/** A clip file in the form that the core reads. */
export type ClipFile = Readable | { format: 'bvh'; name: string; bytes: Uint8Array };

const EXPORT = 'Export the clip as FBX, GLB, glTF or BVH.';

const isNamedBvh = ({ path }: Entry) => extensionOf(path) === 'bvh';

/** Undefined for a file that is whole, but no model. */
function formatOf(bytes: Uint8Array, entry: Entry): Format | 'bvh' | undefined {
  if (/^(\xef\xbb\xbf)?\s*hierarchy\s/i.test(headOf(bytes, 256))) return 'bvh';
  try {
    return detectFormat(bytes, entry.path);
  } catch (error) {
    if (Object(error).code !== 'UNSUPPORTED_FORMAT') throw error;
    return isNamedBvh(entry) ? 'bvh' : undefined;
  }
}

export async function loadClipFile(source: Source, host: Host, loadDraco: DracoLoader): Promise<ClipFile> {
  if (source.kind === 'files' || source.kind === 'path') {
    const { model, folder } = locate(
      source,
      host,
      (entries) => entries.find(isNamedBvh) ?? chooseModel(entries, []),
    );
    const bytes = asUtf8(readEntry(model, 'It'));
    const format = formatOf(bytes, model);
    if (format === 'bvh') return { format, name: stemOf(baseNameOf(model.path)), bytes };
    if (!format)
      throw new RigError('UNSUPPORTED_FORMAT', `Marrow cannot read motion in its format. ${EXPORT}`);
    const { readable } = await loadModel({ ...model, read: () => bytes }, folder, loadDraco, []);
    if (readable.format === 'gltf' || readable.format === 'fbx') return readable;
  }
  throw new RigError('NO_CLIP', `It is a mesh, with no motion. ${EXPORT}`);
}

/** Alone, a BVH file's one take gets whatever name is asked for. Where takes are chosen, it has the file's. */
export function checkHoldsTake(file: ClipFile, take: string): void {
  if (file.format === 'bvh' && file.name.toLowerCase() !== take.toLowerCase())
    throw new RigError('NO_CLIP', `It has no take "${take}". Its one take is "${file.name}".`);
}

/** One input for each clip file in a folder or a zip. A glTF's has the side files too. */
export async function splitClipFiles(source: Source, host: Host): Promise<NamedFile[][]> {
  if (source.kind !== 'files' && source.kind !== 'path') return [];
  const { model, folder } = locate(source, host, ([first]) => first as Entry);
  const { listZip } = await import('./zip.js');
  const entries = (source.kind === 'path' ? [model] : folder.list())
    .flatMap((entry) => (extensionOf(entry.path) === 'zip' ? listZip(readEntry(entry, 'It'), '') : [entry]))
    .filter(({ path }) => !isLitter(path));
  const read = (entry: Entry): NamedFile => ({
    name: entry.path,
    data: readEntry(entry, `"${entry.path}"`).slice(),
  });
  const clips = entries.filter(({ path }) => CLIP_EXTENSIONS.includes(extensionOf(path)));
  const buffers = entries.filter(({ path }) => extensionOf(path) === 'bin');
  if (clips.length === 0) return [entries.map(read)];
  return clips.map((clip) => [clip, ...(extensionOf(clip.path) === 'gltf' ? buffers : [])].map(read));
}
