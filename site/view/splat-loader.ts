/** The renderer of Gaussian splats loads only with a file that has some. */
import type { SkinnedSplats } from 'marrow-rig/splats';
import type { Object3D } from 'three';
import type { GLTFParser } from 'three/addons/loaders/GLTFLoader.js';

export const isSplats = (object: Object3D): object is SkinnedSplats => 'isSkinnedSplats' in object;

/** A plugin for GLTFLoader. */
export function lazySplats(onPosed: () => void) {
  return (parser: GLTFParser) => ({
    name: 'MARROW_lazy_splats',
    loadMesh(index: number) {
      if (!parser.json.extensionsUsed?.includes('KHR_gaussian_splatting')) return null;
      return import('marrow-rig/splats').then(
        ({ splatLoader }) => splatLoader({ onPosed })(parser).loadMesh?.(index) ?? parser.loadMesh(index),
      );
    },
  });
}
