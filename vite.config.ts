import { defineConfig } from 'vite';

export default defineConfig({
  root: 'site',
  appType: 'mpa',
  // Relative URLs, so that the page works from any folder of any host.
  base: './',
  build: {
    outDir: '../dist/site',
    emptyOutDir: true,
    license: { fileName: 'licences.md' },
    // Three.js is one lazily loaded chunk of about this many kB.
    chunkSizeWarningLimit: 800,
  },
  worker: { format: 'es' },
});
