import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { defineConfig, type Plugin } from 'rolldown';

const BINARIES = ['web/core/marrow.wasm', import.meta.resolve('draco3dgltf/draco_decoder_gltf.wasm')];

const copyBinaries: Plugin = {
  name: 'copy-binaries',
  async generateBundle() {
    for (const binary of BINARIES) {
      const source = await readFile(new URL(binary, import.meta.url));
      this.emitFile({ type: 'asset', fileName: basename(binary), source });
    }
  },
};

// Everything lands in one folder, so that scripts find each other and the WASM beside themselves.
export default defineConfig([
  {
    input: { node: 'web/node.ts', 'node-worker': 'web/node-worker.ts', cli: 'web/cli/main.ts' },
    platform: 'node',
    external: /^(draco3dgltf|fflate|meshoptimizer)/,
    plugins: [copyBinaries],
    output: { dir: 'dist/lib', chunkFileNames: 'node-[name].js', cleanDir: true },
  },
  {
    // A worker cannot use import maps, so its dependencies are bundled and it needs no bundler.
    input: { browser: 'web/browser.ts', 'browser-worker': 'web/browser-worker.ts' },
    platform: 'browser',
    external: 'node:fs', // Draco asks for it only under Node
    output: { dir: 'dist/lib', chunkFileNames: 'browser-[name].js' },
  },
]);
