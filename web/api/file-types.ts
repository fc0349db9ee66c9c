/** What a file's name says of its format. */

export const extensionOf = (path: string) => /\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? '';

/** In order of preference, where a folder holds several. */
export const MODEL_EXTENSIONS = ['glb', 'gltf', 'vrm', 'fbx', 'obj', 'ply', 'spz', 'splat', 'stl', 'zip'];

export const EXPORT = 'Export it as GLB, glTF, FBX, OBJ, STL or PLY.';

interface Foreign {
  signature?: RegExp;
  extensions: string;
  reason: string;
}

export const FOREIGN: Foreign[] = [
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

/** Why a file of this name cannot be opened, if its extension says. */
export function refusalByName(path: string): string | undefined {
  return FOREIGN.find(({ extensions }) => extensions.split(' ').includes(extensionOf(path)))?.reason;
}

/** The `Software` of a picture that Marrow drew. */
export const PICTURE_MAKER = 'Marrow';

export const CLIP_EXTENSIONS = ['fbx', 'bvh', 'glb', 'gltf'];
