import { defineConfig } from 'vite';

export default defineConfig({
  base: './',
  // Marrow's worker loads its decoders only when a file needs them.
  worker: { format: 'es' },
  // These two are needed only while marrow-rig is a link to this repository.
  resolve: { dedupe: ['three'] },
  server: { fs: { allow: ['../..'] } },
});
