import { type Object3D, Points } from 'three';
import type { GLTFLoaderPlugin, GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import { isSkinnedCloud, readCloud } from './cloud.js';
import { SkinnedSplats, type SplatOptions } from './skinned-splats.js';

interface Primitive {
  extensions?: { KHR_gaussian_splatting?: { colorSpace?: string } };
}

/** For `GLTFLoader.register`: skinned KHR_gaussian_splatting primitives load as `SkinnedSplats`. */
export function splatLoader(options?: SplatOptions): (parser: GLTFParser) => GLTFLoaderPlugin {
  return (parser) => {
    async function load(index: number, primitives: Primitive[]) {
      const replace = <Loaded extends Object3D>(object: Loaded, primitive: number) => {
        const extension = primitives[primitive]?.extensions?.KHR_gaussian_splatting;
        if (!extension || !(object instanceof Points) || !isSkinnedCloud(object.geometry)) return object;
        const cloud = readCloud(object.geometry, extension.colorSpace === 'lin_rec709_display');
        const splats = new SkinnedSplats(cloud, options);
        parser.associations.set(splats, { meshes: index, primitives: primitive });
        return Object.assign(splats, { name: object.name, userData: object.userData });
      };
      const loaded = await parser.loadMesh(index);
      if (primitives.length === 1) return replace(loaded, 0);
      const parts = loaded.children.map(replace);
      return loaded.clear().add(...parts);
    }

    return {
      name: 'MARROW_skinned_splats',
      loadMesh(index) {
        const primitives: Primitive[] = parser.json.meshes[index].primitives;
        return primitives.some(({ extensions }) => extensions?.KHR_gaussian_splatting)
          ? load(index, primitives)
          : null;
      },
    };
  };
}
