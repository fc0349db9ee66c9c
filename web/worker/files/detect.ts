import { RigError } from '../../api/errors.js';
import { EXPORT, extensionOf, FOREIGN, MODEL_EXTENSIONS, refusalByName } from '../../api/file-types.js';
import { headOf, wordsOf } from './bytes.js';

export type Format = 'gltf' | 'fbx' | 'obj' | 'ply' | 'stl' | 'zip';

export const LFS_POINTER = 'version https://git-lfs';
const unsupported = (reason: string) => new RigError('UNSUPPORTED_FORMAT', reason);

function isBinaryStl(bytes: Uint8Array): boolean {
  return bytes.length > 84 && bytes.length === 84 + 50 * wordsOf(bytes).getUint32(80, true);
}

/** Goes by content first, because files get renamed. Throws for anything that is not a model. */
export function detectFormat(bytes: Uint8Array, path: string): Format {
  if (bytes.length === 0) throw new RigError('INVALID_FILE', 'It is empty. Export or download it again.');
  if (isBinaryStl(bytes)) return 'stl';
  const head = headOf(bytes, 16_384).replace(/^\xef\xbb\xbf/, '');
  if (head.startsWith(LFS_POINTER)) {
    throw new RigError(
      'INVALID_FILE',
      'It is a Git LFS pointer, not the model. Run "git lfs pull" to fetch the real file.',
    );
  }
  if (/^(glTF|\s*\{)/.test(head)) return 'gltf';
  if (/^(Kaydara FBX|\s*; FBX)/.test(head) || /^FBXHeaderExtension:/m.test(head)) return 'fbx';
  if (/^\s*ply\s/i.test(head)) return 'ply';
  if (/^\s*solid/i.test(head)) return 'stl';
  const byName = refusalByName(path);
  if (head.startsWith('PK') && head.charCodeAt(2) < 8 && !byName) return 'zip';
  const refusal = FOREIGN.find(({ signature }) => signature?.test(head))?.reason ?? byName;
  if (refusal) throw unsupported(refusal);
  const extension = extensionOf(path);
  if (/^[ \t]*v[ \t]+[-+.\d]/m.test(head) || (extension === 'obj' && !head.includes('\0'))) return 'obj';
  if (extension === 'stl') return 'stl';
  if (!MODEL_EXTENSIONS.includes(extension))
    throw unsupported(`It is not a model that Marrow can read. ${EXPORT}`);
  throw new RigError(
    'INVALID_FILE',
    `Its content is not that of a .${extension} file. Export or download it again.`,
  );
}
