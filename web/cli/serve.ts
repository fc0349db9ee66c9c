import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readdir, readFile, realpath } from 'node:fs/promises';
import {
  createServer,
  type IncomingMessage,
  type Server,
  type ServerResponse,
  STATUS_CODES,
} from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join, parse, sep } from 'node:path';
import { messageOf } from '../api/errors.js';
import type { Serve } from './arguments.js';
import { DEFAULT_PORT } from './flags.js';
import { printLine } from './terminal.js';

const LOOPBACK = '127.0.0.1';
const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.json': 'application/json',
  '.wasm': 'application/wasm',
  '.glb': 'model/gltf-binary',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
  '.txt': 'text/plain; charset=utf-8',
  '.md': 'text/plain; charset=utf-8',
  '.webp': 'image/webp',
};

// Another name that resolves here belongs to a site that rebinds its DNS. A tunnel may change the port.
const LOCAL_HOST = /^(localhost|127\.0\.0\.1|\[::1])(:\d+)?$/i;
const HEADERS = {
  'X-Content-Type-Options': 'nosniff',
  // These two let the networks use threads.
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

/** Rejects unless the file, after every `..` and link, lies inside `site`. */
async function readInside(site: string, path: string): Promise<Buffer> {
  const [root, file] = await Promise.all([realpath(site), realpath(join(site, path))]);
  if (!file.startsWith(root + sep)) throw new Error('outside the page');
  return readFile(file);
}

/** The package holds each network and WASM file once, in the library's folder, where its name has no hash. */
function readFromPage(site: string, path: string): Promise<Buffer> {
  return readInside(site, path).catch(async (error) => {
    const library = join(site, '../lib');
    const isHashOf = (file: string) =>
      path.startsWith(`/assets/${parse(file).name}-`) && extname(path) === extname(file);
    // The longest, since skin-decoder.onnx starts as a hashed skin.onnx does.
    const binaries = (await readdir(library)).filter((file) => /\.(onnx|wasm)$/.test(file) && isHashOf(file));
    const [file] = binaries.sort((one, other) => other.length - one.length);
    return file ? readInside(library, file) : Promise.reject(error);
  });
}

async function respond(site: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const refuse = (status: number, headers = {}) =>
    void response
      .writeHead(status, { ...HEADERS, ...headers, 'Content-Type': 'text/plain' })
      .end(`${STATUS_CODES[status]}\n`);
  if (!LOCAL_HOST.test(request.headers.host ?? '')) return refuse(403);
  if (request.method !== 'GET' && request.method !== 'HEAD') return refuse(405, { Allow: 'GET, HEAD' });
  try {
    const path = decodeURIComponent((request.url ?? '/').replace(/\?.*/s, '')).replace(/\/$/, '/index.html');
    const body = await readFromPage(site, path);
    response.writeHead(200, {
      ...HEADERS,
      'Content-Type': CONTENT_TYPES[extname(path)] ?? 'application/octet-stream',
      'Content-Length': body.length,
      // An asset's name holds a hash of its content.
      'Cache-Control': path.startsWith('/assets/') ? 'max-age=31536000, immutable' : 'no-cache',
    });
    response.end(body);
  } catch {
    refuse(404);
  }
}

async function listen(server: Server, port: number | undefined): Promise<void> {
  try {
    await once(server.listen(port ?? DEFAULT_PORT, LOOPBACK), 'listening');
  } catch (error) {
    if (port === undefined) return listen(server, 0);
    throw new Error(`Port ${port} cannot be used (${messageOf(error)}). Choose another with --port.`);
  }
}

function openBrowser(address: string): void {
  const openers: Record<string, string> = { darwin: 'open', win32: 'explorer' };
  // Without a desktop there is nothing to open, and the printed address is enough.
  spawn(openers[process.platform] ?? 'xdg-open', [address], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}

/** Serves the folder `site` until the process is ended. */
export async function serve(site: string, { port, open }: Serve): Promise<Server> {
  if (!existsSync(join(site, 'index.html'))) throw new Error('The page is not built. Run `npm run build`.');
  const server = createServer((request, response) => void respond(site, request, response));
  await listen(server, port);
  const address = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`;
  printLine('stdout', `Marrow is at ${address} (Ctrl+C stops it)`);
  if (open) openBrowser(address);
  return server;
}
