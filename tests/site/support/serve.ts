import { type PreviewOptions, preview } from 'vite';

/** Serves a folder's files from a sub-path, on a free port. */
export async function serveFolder(folder: string, options: PreviewOptions = {}) {
  const server = await preview({
    configFile: false,
    appType: 'mpa',
    base: '/tools/marrow/',
    build: { outDir: folder },
    // Otherwise it gzips each runtime for each test.
    plugins: [
      {
        name: 'plain',
        configurePreviewServer: ({ middlewares }) =>
          void middlewares.use(({ headers }, _, next) => {
            headers['accept-encoding'] = 'identity';
            next();
          }),
      },
    ],
    preview: { port: 0, ...options },
    logLevel: 'silent',
  });
  return { url: server.resolvedUrls?.local[0] ?? '', close: () => server.close() };
}
