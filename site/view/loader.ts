import { LoadingManager, type Material, type WebGLRenderer } from 'three';
import { type GLTF, GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import type { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { lazySplats } from './splat-loader.ts';

/** A character's materials by index. Every export of it has the same, so its textures are decoded once. */
export type MaterialCache = Map<number, Material>;

export function createLoader(renderer: WebGLRenderer, signal: AbortSignal, redraw: () => void) {
  // A model may name a texture by URL. Only what is embedded is ever read.
  const embeddedOnly = new LoadingManager().setURLModifier((url) =>
    /^(blob|data):/.test(url) ? url : 'data:,',
  );
  let ktx2: Promise<KTX2Loader> | undefined;
  signal.addEventListener('abort', () =>
    ktx2?.then(
      (loader) => loader.dispose(),
      () => {},
    ),
  );

  return (glb: Uint8Array<ArrayBuffer>, materialCache: MaterialCache): Promise<GLTF> =>
    new GLTFLoader(embeddedOnly)
      .register(lazySplats(redraw))
      .register((parser) => ({
        name: 'MARROW_preview',
        async beforeRoot() {
          if (!parser.json.extensionsUsed?.includes('KHR_texture_basisu')) return;
          ktx2 ??= import('three/addons/loaders/KTX2Loader.js').then(({ KTX2Loader }) =>
            new KTX2Loader().detectSupport(renderer),
          );
          Object.assign(parser.options, { ktx2Loader: await ktx2 });
        },
        async afterRoot({ scene }) {
          scene.traverse((object) => {
            const node = parser.json.nodes?.[parser.associations.get(object)?.nodes ?? -1];
            if (node?.extensions?.KHR_node_visibility?.visible === false) object.visible = false;
            // The rig is the first skin, and any other is another character's.
            if (node?.skin > 0)
              object.traverse((part) => Object.assign(part.userData, { isBystander: true }));
          });
        },
        async loadMaterial(index) {
          const material = materialCache.get(index) ?? (await parser.loadMaterial(index));
          materialCache.set(index, material);
          parser.associations.set(material, { materials: index });
          return material;
        },
      }))
      .parseAsync(glb.byteLength === glb.buffer.byteLength ? glb.buffer : glb.slice().buffer, '');
}
