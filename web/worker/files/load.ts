import { RigError } from '../../api/errors.js';
import { extensionOf, MODEL_EXTENSIONS, refusalByName } from '../../api/file-types.js';
import { checkInflation } from '../../api/limits.js';
import { type Notice, notice } from '../../api/notices.js';
import type { Host } from '../host.js';
import type { Source, SourceFile } from '../messages.js';
import { asUtf8, readEntry } from './bytes.js';
import { detectFormat } from './detect.js';
import type { DracoLoader } from './draco.js';
import { baseNameOf, directoryOf, type Entry, type Folder, folderOf, normalise } from './folder.js';
import { type GltfParts, readGltf } from './gltf.js';
import { loadMapConverter } from './material-maps.js';
import { withPiece } from './piece.js';
import { SideFiles } from './side-files.js';
import { type SplatFile, unpackSplats } from './splats.js';

/** A model in the form that the core reads. */
export type Readable =
  | ({ format: 'gltf' } & GltfParts)
  | {
      format: 'fbx' | 'obj' | 'ply' | 'stl' | SplatFile['format'];
      name: string;
      bytes: Uint8Array;
      sideFiles: SideFiles;
    }
  | { format: 'arrays'; name: string; positions: Float32Array; indices: Uint32Array; uvs?: Float32Array };

export interface Loaded {
  name: string;
  readable: Readable;
  sideFiles: SideFiles;
}

const ARRAYS_NAME = 'mesh';
// Asset stores wrap one zip in another.
const MAX_ZIP_DEPTH = 2;

export const isLitter = (path: string) => /(^|\/)(__MACOSX\/|\._)/.test(path);
const rankOf = (path: string) => MODEL_EXTENSIONS.indexOf(extensionOf(path));

export const stemOf = (name: string) => name.replace(/(?<=.)\.[^.]*$/, '');

/** Best first. */
function modelsAmong<File extends { path: string }>(files: File[]): File[] {
  const depthOf = (path: string) => path.split('/').length;
  return files
    .filter(({ path }) => rankOf(path) >= 0 && !isLitter(path))
    .sort(
      (a, b) =>
        rankOf(a.path) - rankOf(b.path) || depthOf(a.path) - depthOf(b.path) || (a.path < b.path ? -1 : 1),
    );
}

/** The name that errors go by. */
export function labelOf(source: Source): string {
  if (source.kind === 'files') return (modelsAmong(source.files)[0] ?? source.files[0])?.path ?? '';
  if (source.kind === 'dressed') return source.name;
  return source.kind === 'path' ? source.path : ARRAYS_NAME;
}

export function chooseModel(entries: Entry[], notices: Notice[]): Entry {
  const [model, ...others] = modelsAmong(entries);
  if (!model) {
    // Pictures and side files are to be expected; a model in another format is the news.
    const foreign = entries.find(({ path }) => !isLitter(path) && /Export/.test(refusalByName(path) ?? ''));
    const reason = foreign ? `The only model is "${foreign.path}". ${refusalByName(foreign.path)}` : '';
    throw new RigError(
      'UNSUPPORTED_FORMAT',
      reason || 'There is no GLB, glTF, FBX, OBJ, STL or PLY file among the files. Add the model.',
    );
  }
  if (others.length > 0) {
    notices.push(notice('SEVERAL_MODELS', { count: others.length + 1, file: model.path }));
  }
  return model;
}

export async function loadModel(
  model: Entry,
  folder: Folder,
  loadDraco: DracoLoader,
  notices: Notice[],
  depth = 0,
): Promise<Loaded> {
  checkInflation(model);
  const stored = readEntry(model, depth === 0 ? 'It' : `Its file "${model.path}"`);
  const splats = await unpackSplats(stored, model.path);
  const bytes = splats?.bytes ?? asUtf8(stored);
  const format = splats?.format ?? detectFormat(bytes, model.path);
  if (format === 'zip') {
    if (depth === MAX_ZIP_DEPTH)
      throw new RigError('UNSUPPORTED_FORMAT', 'It holds zips within zips. Unpack it first.');
    const { listZip } = await import('./zip.js');
    const inside = listZip(bytes, directoryOf(model.path));
    const around = depth === 0 ? [] : folder.list();
    return loadModel(
      chooseModel(inside, notices),
      folderOf([...around, ...inside]),
      loadDraco,
      notices,
      depth + 1,
    );
  }
  const name = baseNameOf(model.path);
  const sideFiles = new SideFiles(
    folder,
    model.path,
    format === 'fbx' || format === 'obj' ? await loadMapConverter() : undefined,
  );
  for (const each of notices) sideFiles.warn(each);
  const readable: Readable =
    format === 'gltf'
      ? { format, ...(await readGltf(bytes, sideFiles, loadDraco)) }
      : { format, name: stemOf(name), bytes, sideFiles };
  return { name, readable, sideFiles };
}

/** The file to open, and the folder of its side files. `choose` picks one among several. */
export function locate(
  source: Extract<Source, { kind: 'files' | 'path' }>,
  host: Host,
  choose: (entries: Entry[]) => Entry,
): { model: Entry; folder: Folder } {
  if (source.kind === 'path' && !source.files) return (host as Required<Host>).openPath(source.path);
  const entries = (source.files ?? []).map(({ path, data }) => ({
    path: normalise(path),
    size: data instanceof Blob ? data.size : data.length,
    read: () => (data instanceof Blob ? (host as Required<Host>).readBlob(data) : data),
  }));
  return {
    model: entries.length === 1 || source.kind === 'path' ? (entries[0] as Entry) : choose(entries),
    folder: folderOf(entries),
  };
}

/** Each file that is read, now or as the core opens the model, is added to `read`. */
export async function loadSource(
  source: Source,
  host: Host,
  loadDraco: DracoLoader,
  read: SourceFile[] = [],
): Promise<Loaded> {
  if (source.kind === 'arrays') {
    const readable = { format: 'arrays', name: ARRAYS_NAME, ...source } as const;
    return { name: ARRAYS_NAME, readable, sideFiles: new SideFiles(folderOf([]), ARRAYS_NAME) };
  }
  if (source.kind === 'dressed') {
    const sideFiles = new SideFiles(folderOf([]), source.name);
    const read = (glb: Uint8Array) => readGltf(glb, sideFiles, loadDraco);
    const parts = withPiece(await read(source.body), await read(source.piece));
    return { name: source.name, readable: { format: 'gltf', ...parts }, sideFiles };
  }
  const notices: Notice[] = [];
  const { model, folder } = locate(source, host, (entries) => chooseModel(entries, notices));
  const noting = (entry: Entry): Entry =>
    Object.assign(Object.create(entry), {
      read() {
        const data = entry.read();
        read.push({ path: entry.path, data });
        return data;
      },
    });
  const find = (path: string) => {
    const entry = folder.find(path);
    return entry && noting(entry);
  };
  return loadModel(noting(model), { find, list: () => folder.list().map(noting) }, loadDraco, notices);
}
