import { LoadingManager, type WebGLRenderer } from 'three';
import { type GLTF, GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import type { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';

export function createLoader(renderer: WebGLRenderer): (glb: Uint8Array<ArrayBuffer>) => Promise<GLTF> {
  // A model may name a texture by URL. Only what is embedded is ever read.
  const embeddedOnly = new LoadingManager().setURLModifier((url) =>
    /^(blob|data):/.test(url) ? url : 'data:,',
  );
  let ktx2: Promise<KTX2Loader> | undefined;

  const loader = new GLTFLoader(embeddedOnly).register((parser) => ({
    name: 'MARROW_lazy_ktx2',
    async beforeRoot() {
      if (!parser.json.extensionsUsed?.includes('KHR_texture_basisu')) return;
      ktx2 ??= import('three/addons/loaders/KTX2Loader.js').then(({ KTX2Loader }) =>
        new KTX2Loader().detectSupport(renderer),
      );
      Object.assign(parser.options, { ktx2Loader: await ktx2 });
    },
  }));

  return (glb) =>
    loader.parseAsync(glb.byteLength === glb.buffer.byteLength ? glb.buffer : glb.slice().buffer, '');
}
