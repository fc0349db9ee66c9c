import { RigError } from '../errors.js';
import { headOf, wordsOf } from './bytes.js';
import { extensionOf } from './folder.js';

/** In order of preference, where a folder holds several. */
export const MODEL_EXTENSIONS = ['glb', 'gltf', 'vrm', 'fbx', 'obj', 'ply', 'spz', 'splat', 'stl', 'zip'];

export type Format = 'gltf' | 'fbx' | 'obj' | 'ply' | 'stl' | 'zip';

export const LFS_POINTER = 'version https://git-lfs';
const EXPORT = 'Export it as GLB, glTF, FBX, OBJ, STL or PLY.';

interface Foreign {
  signature?: RegExp;
  extensions: string;
  reason: string;
}

const FOREIGN: Foreign[] = [
  {
    signature: /^BLENDER[-_\d]/,
    extensions: 'blend blend1',
    reason: "It is Blender's own file. In Blender, use File > Export > glTF 2.0.",
  },
  {
    extensions: 'ksplat sog',
    reason: 'It holds splats in a format that Marrow cannot read. Export them as PLY or SPZ.',
  },
  {
    signature: /^(PXR-USDC|#usda)/,
    extensions: 'usd usda usdc usdz',
    reason: `It is a USD scene, which Marrow cannot read. ${EXPORT}`,
  },
  {
    signature: /^<\?xml.*<COLLADA/s,
    extensions: 'dae',
    reason: `It is a COLLADA file, which Marrow cannot read. ${EXPORT}`,
  },
  {
    signature: /^(LASF|ASTM-E57|# \.PCD)/,
    extensions: 'las laz e57 pcd xyz pts',
    reason: 'It is a point cloud, with no surface to rig. Mesh it first.',
  },
  {
    signature: /^\s*HIERARCHY\s/i,
    extensions: 'bvh',
    reason: 'It holds motion and no mesh. Give the model, and add this to it as a clip.',
  },
  {
    signature: /^(\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|\xabKTX)/s,
    extensions: 'png jpg jpeg gif webp bmp tga tif tiff psd ktx2 heic',
    reason: 'It is a picture, not a 3D model. Give a GLB, glTF, FBX, OBJ, STL or PLY file.',
  },
  {
    signature: /^\s*<(!doctype html|html)/i,
    extensions: 'html htm',
    reason: 'It is a web page, not a model. Download the file itself, not the page that shows it.',
  },
  {
    signature: /^(Rar!|7z\xbc\xaf|.\x8b[\b])/s,
    extensions: 'rar 7z gz tgz tar',
    reason: 'It is an archive other than a zip. Unpack it first.',
  },
  { extensions: 'mtl bin', reason: 'It is a side file of a model. Give the .obj or .gltf file with it.' },
  {
    extensions: '3ds 3mf abc c4d iges igs ma max mb off pmx skp step stp vox x3d ztl',
    reason: `Marrow cannot read its format. ${EXPORT}`,
  },
];

const unsupported = (reason: string) => new RigError('UNSUPPORTED_FORMAT', reason);

/** Why a file of this name cannot be opened, if its extension says. */
export function refusalByName(path: string): string | undefined {
  return FOREIGN.find(({ extensions }) => extensions.split(' ').includes(extensionOf(path)))?.reason;
}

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
      'It is a Git LFS pointer, not the model. Run `git lfs pull` to fetch the real file.',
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
