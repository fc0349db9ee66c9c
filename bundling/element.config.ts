/** Builds `<marrow-rigger>` into dist/element. It holds its own Three.js, and uses the library beside it. */
import { defineConfig, type Plugin } from 'vite';
import { withoutEval } from './basis.ts';
import { BASIS_CREDIT } from './credits.ts';
import { listLicences } from './licences.ts';

// What imports Three.js is bundled, to get the element's own. The rest of the library is not.
const shareLibrary: Plugin = {
  name: 'share-library',
  enforce: 'pre',
  resolveId(id) {
    const file = id === 'marrow-rig' ? 'browser.js' : /^\.\/(browser(?!-splats)[-.].*)/.exec(id)?.[1];
    return file ? { id: `../lib/${file}`, external: true } : null;
  },
};

const suitAnyHost: Plugin = {
  name: 'suit-any-host',
  // Three.js marks the window, and a host's own copy would warn of a second.
  renderChunk: (code) => code.replace(/\bwindow\.__THREE__\b/g, '({}).mark'),
  generateBundle(_, bundle) {
    for (const file of Object.values(bundle)) {
      if (file.type === 'asset' && /^basis_transcoder.*\.js$/.test(file.fileName))
        file.source = withoutEval(Buffer.from(file.source).toString());
    }
  },
};

export default defineConfig({
  base: './',
  publicDir: false,
  plugins: [shareLibrary, suitAnyHost, listLicences({ credits: [BASIS_CREDIT] })],
  build: {
    outDir: 'dist/element',
    assetsDir: '',
    // A host's policy may forbid data: images, and its document is not ours to add links to.
    assetsInlineLimit: 0,
    modulePreload: false,
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
    rolldownOptions: {
      input: 'site/element.ts',
      preserveEntrySignatures: 'allow-extension',
      checks: { bundlerTimings: false },
      output: { entryFileNames: 'element.js' },
    },
  },
});
