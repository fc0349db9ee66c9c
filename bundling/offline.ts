import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';

/** Adds the service worker to a built page, with the list of that release's files inside it. */
export async function writeServiceWorker(site: string): Promise<void> {
  const name = 'service-worker.js';
  const top = readdirSync(site).filter((file) => ![name, 'assets'].includes(file));
  const files = [...top, ...readdirSync(join(site, 'assets')).map((file) => `assets/${file}`)].sort();
  // An asset's name already holds a hash of its content.
  const hash = createHash('sha256').update(files.join());
  for (const file of top) hash.update(readFileSync(join(site, file)));
  await build({
    input: 'site/page/offline/service-worker.ts',
    transform: { define: { RELEASE: JSON.stringify({ id: hash.digest('hex').slice(0, 16), files }) } },
    output: { file: join(site, name), format: 'iife' },
  });
}
