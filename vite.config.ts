/** Builds the page into dist/site. It is a host of `<marrow-rigger>` like any other. */
import { defineConfig, type Plugin } from 'vite';
import { listLicences } from './bundling/licences.ts';
import { writeServiceWorker } from './bundling/offline.ts';
import { POLICY } from './site/page/offline/policy.ts';

const addPolicy: Plugin = {
  name: 'add-policy',
  apply: 'build',
  transformIndexHtml: (html) =>
    html.replace('<title>', `<meta http-equiv="Content-Security-Policy" content="${POLICY}">\n    <title>`),
};

export default defineConfig({
  root: 'site/page',
  appType: 'mpa',
  // Relative URLs, so that the page works from any folder of any host.
  base: './',
  plugins: [
    addPolicy,
    listLicences({ earlier: ['dist/lib/licences.md', 'dist/element/licences.md'] }),
    { name: 'add-service-worker', writeBundle: ({ dir = '' }) => writeServiceWorker(dir) },
  ],
  build: {
    outDir: '../../dist/site',
    emptyOutDir: true,
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    rolldownOptions: {
      input: ['site/page/index.html', 'site/page/benchmark.html'],
      checks: { bundlerTimings: false },
    },
    // Three.js is one lazily loaded chunk of about this many kB.
    chunkSizeWarningLimit: 1000,
  },
  worker: { format: 'es' },
});
