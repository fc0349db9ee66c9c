import { readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { defineConfig, type Plugin } from 'rolldown';
import { textureCodecs } from './bundling/codecs.ts';
import { BASIS_CREDIT, CORE_CREDITS } from './bundling/credits.ts';
import { listLicences } from './bundling/licences.ts';

// Only training runs the skin's encoder.
const MODELS = readdirSync('models/shipped').filter(
  (file) => file.endsWith('.onnx') && file !== 'skin-encoder.onnx',
);
const BINARIES = [
  'web/core/marrow.wasm',
  ...MODELS.map((file) => `models/shipped/${file}`),
  import.meta.resolve('draco3dgltf/draco_decoder_gltf.wasm'),
  import.meta.resolve('@jsquash/webp/codec/dec/webp_dec.wasm'),
  import.meta.resolve('three/addons/libs/basis/basis_transcoder.wasm'),
  import.meta.resolve('onnxruntime-web/ort-wasm-simd-threaded.mjs'),
  import.meta.resolve('onnxruntime-web/ort-wasm-simd-threaded.wasm'),
  import.meta.resolve('onnxruntime-web/ort-wasm-simd-threaded.jspi.wasm'),
];

const SHADERS_AS_TEXT = { '.wgsl': 'text', '.vert': 'text', '.frag': 'text' } as const;

const copyBinaries: Plugin = {
  name: 'copy-binaries',
  async generateBundle() {
    for (const binary of BINARIES) {
      const source = await readFile(new URL(binary, import.meta.url));
      // Some hosts do not serve .mjs as a script.
      this.emitFile({ type: 'asset', fileName: basename(binary).replace(/\.mjs$/, '.js'), source });
    }
  },
};

// The user's bundler finds an asset only in a literal `new URL`, so each model needs its own.
const listModels: Plugin = {
  name: 'list-models',
  resolveId: (id) => (id === 'marrow:models' ? id : null),
  load(id) {
    if (id !== 'marrow:models') return null;
    const entries = MODELS.map(
      (file) => `'${basename(file, '.onnx')}': new URL('./${file}', import.meta.url)`,
    );
    return `export const MODEL_URLS = { ${entries.join(', ')} };`;
  },
};

// ONNX Runtime names its own script, which bundling renames. The user's bundler would look for it in vain.
const forgetRuntimeName: Plugin = {
  name: 'forget-runtime-name',
  renderChunk: (code) => code.replaceAll(/"ort\.\w+\.bundle\.min\.mjs", (?=import\.meta\.url)/g, ''),
};

// `marrow-rig/three` is the same under Node, but for the rigger that it starts.
const useNodeRigger: Plugin = {
  name: 'use-node-rigger',
  resolveId: (id) => (id === '../client/browser.js' ? resolve('web/client/node.ts') : null),
};

// Everything lands in one folder, so that scripts find each other and the WASM beside themselves.
export default defineConfig([
  {
    input: {
      node: 'web/client/node.ts',
      'node-worker': 'web/worker/node.ts',
      'node-networks': 'web/worker/networks/node-thread.ts',
      'node-three': 'web/three/index.ts',
      cli: 'web/cli/main.ts',
    },
    platform: 'node',
    moduleTypes: SHADERS_AS_TEXT,
    external: /^(draco3dgltf|fflate|fzstd|meshoptimizer|three)/,
    plugins: [copyBinaries, textureCodecs, useNodeRigger],
    output: { dir: 'dist/lib', chunkFileNames: 'node-[name].js', cleanDir: true },
  },
  {
    // A worker cannot use import maps, so its dependencies are bundled and it needs no bundler.
    input: {
      browser: 'web/client/browser.ts',
      'browser-worker': 'web/worker/browser.ts',
      three: 'web/three/index.ts',
      splats: 'web/splats/index.ts',
    },
    platform: 'browser',
    moduleTypes: SHADERS_AS_TEXT,
    external: ['node:fs', /^three/], // Draco asks for the first only under Node
    plugins: [
      listModels,
      forgetRuntimeName,
      textureCodecs,
      listLicences({ credits: [...CORE_CREDITS, BASIS_CREDIT] }),
    ],
    output: { dir: 'dist/lib', chunkFileNames: 'browser-[name].js' },
  },
]);
