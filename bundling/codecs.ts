import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Plugin } from 'rolldown';
import { withoutEval } from './basis.ts';

const pathOf = (name: string) => fileURLToPath(import.meta.resolve(name));

// The worker hands the transcoder its WASM, so it is kept from looking for Node's or AMD's modules.
const BASIS_SCOPE = 'let process, require, exports, module, define;';

/** Makes the modules of web/worker/files/codec-modules.d.ts. Being ours, they are bundled even where Three.js is not. */
export const textureCodecs: Plugin = {
  name: 'texture-codecs',
  resolveId(id) {
    if (id === 'marrow:webp') return pathOf('@jsquash/webp/codec/dec/webp_dec.js');
    return id === 'marrow:basis' ? id : null;
  },
  // jpeg-js's encoder takes any bundle for Node.
  transform: {
    filter: { id: /jpeg-js.lib.encoder\.js$/ },
    handler: (code) => code.replace('Buffer.from(byteout)', 'new Uint8Array(byteout)'),
  },
  load(id) {
    if (id !== 'marrow:basis') return null;
    const script = readFileSync(pathOf('three/addons/libs/basis/basis_transcoder.js'), 'utf8');
    return `${BASIS_SCOPE}\n${withoutEval(script)}\nexport default BASIS;`;
  },
};
