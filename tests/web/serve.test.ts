import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { type IncomingMessage, type RequestOptions, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { serve } from '../../web/cli/serve.js';
import { scratchFolder } from './support/scratch.js';

vi.mock('../../web/cli/terminal.js');

async function start(port = 0) {
  const folder = scratchFolder({
    'site/index.html': 'page',
    'site/assets/a b.wasm': 'core',
    'site-private/secret.txt': 'secret',
    'secret.txt': 'secret',
  });
  symlinkSync('../secret.txt', join(folder, 'site/link.txt'));
  symlinkSync('..', join(folder, 'site/up'));
  const server = await serve(join(folder, 'site/'), { verb: 'serve', port, open: false });
  onTestFinished(() => void server.close());
  const address = server.address() as AddressInfo;
  /** Unlike `fetch`, this sends the path as it is. */
  async function get(path: string, options: RequestOptions = {}) {
    const sent = request({ host: address.address, port: address.port, path, agent: false, ...options }).end();
    const [response] = (await once(sent, 'response')) as [IncomingMessage];
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  }
  return { ...address, folder, get };
}

test('it serves the page on the loopback address, isolated so that it gets threads', async () => {
  const { address, get } = await start();
  expect(address).toBe('127.0.0.1');
  expect(await get('/?sample=fox')).toMatchObject({
    body: 'page',
    headers: { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' },
  });
  const headers = { 'content-type': 'application/wasm', 'content-length': '4' };
  expect(await get('/assets/a%20b.wasm', { method: 'HEAD' })).toMatchObject({
    status: 200,
    body: '',
    headers,
  });
});

test('no path leads out of the site, or stops the server', async () => {
  const { folder, get } = await start();
  const paths = [
    ...['../', 'assets/../../', '%2e%2e/', '..%2f', '%252e%252e/', '..\\', '..%5c', '%c0%ae%c0%ae/', 'up/']
      .concat('../site-private/', `${folder}/`)
      .map((way) => `/${way}secret.txt`),
    ...['/link.txt', '/index.html%00', '/%', '/assets', '/assets/', `/${'a'.repeat(5000)}`, '*'],
  ];
  for (const path of paths) expect(await get(path), path).toMatchObject({ status: 404, body: 'Not Found\n' });
  expect((await get('/')).body).toBe('page');
});

test('it answers only to a local name, and only reads', async () => {
  const { port, get } = await start();
  const statusFor = async (host: string) => (await get('/', { headers: { host } })).status;
  for (const host of [`localhost:${port}`, 'LOCALHOST', '[::1]:8000'])
    expect(await statusFor(host)).toBe(200);
  for (const host of [`site.test:${port}`, 'localhost.site.test', '127.0.0.1.test'])
    expect(await statusFor(host)).toBe(403);
  for (const method of ['POST', 'PUT', 'DELETE', 'OPTIONS'])
    expect(await get('/', { method })).toMatchObject({ status: 405, headers: { allow: 'GET, HEAD' } });
});

test('a port that is taken is an error that names the flag', async () => {
  await expect(start((await start()).port)).rejects.toThrow(/cannot be used .*--port/);
});
