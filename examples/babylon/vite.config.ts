import { defineConfig } from 'vite';

export default defineConfig({
  base: './',
  // Marrow's worker loads its decoders only when a file needs them.
  worker: { format: 'es' },
  // This is needed only while marrow-rig is a link to this repository.
  server: { fs: { allow: ['../..'] } },
});
