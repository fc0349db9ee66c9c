/** Keeps one whole release of the page, so that it works with no network. */
import { POLICY } from './policy.ts';

declare const self: ServiceWorkerGlobalScope;
/** From bundling/offline.ts. */
declare const RELEASE: { id: string; files: string[] };

const { id, files } = RELEASE;
const { scope } = self.registration;
// One host may serve several copies of the page.
const PREFIX = `marrow ${scope} `;
const CACHE = PREFIX + id;
const PAGE = `${scope}index.html`;
const URLS = files.map((file) => new URL(file, scope).href);
/** Milliseconds to wait for a newer page on a connection that neither works nor fails. */
const TIMEOUT = 3000;

const usesGpu = new URLSearchParams(self.location.search).get('backend') === 'webgpu';
/** The WASM runtime is always kept, as WebGPU may fail. */
const isUnwanted = (file: string) => !usesGpu && file.includes('jspi');
/** An asset's name holds a hash of its content. */
const isImmutable = (url: string) => url.startsWith(`${scope}assets/`);

/** Copies from the last release what has not changed. */
async function keep(url: string): Promise<void> {
  const cache = await caches.open(CACHE);
  if (await cache.match(url)) return;
  const known = isImmutable(url) && (await caches.match(url));
  const response = known || (await fetch(url, { cache: isImmutable(url) ? 'default' : 'no-cache' }));
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  await cache.put(url, response);
}

/** Not while another tab is open, which may yet load a part of the release that it started on. */
async function forgetOldReleases(): Promise<void> {
  const tabs = (await self.clients.matchAll({ includeUncontrolled: true })).filter(({ url }) =>
    url.startsWith(scope),
  );
  if (tabs.length > 1) return;
  // Caches are listed oldest first. A later one is a release that is being installed.
  const names = await caches.keys();
  for (const name of names.slice(0, Math.max(0, names.indexOf(CACHE))))
    if (name.startsWith(PREFIX)) await caches.delete(name);
}

/** The network comes first, so that a new release shows on the first visit after it. */
async function page(request: Request): Promise<Response> {
  const kept = await caches.match(PAGE, { cacheName: CACHE });
  if (!kept) return fetch(request);
  const fresh = fetch(request).then(
    (response) => (response.status < 400 ? response : kept),
    () => kept,
  );
  // A copy, as a navigation refuses a response that a host has redirected from index.html to its folder.
  const chosen = await Promise.race([
    fresh,
    new Promise<Response>((done) => setTimeout(done, TIMEOUT, kept)),
  ]);
  return chosen === kept ? new Response(kept.body, kept) : chosen;
}

async function file({ request }: FetchEvent): Promise<Response> {
  const { url, destination } = request;
  // Only WebGPU's runtime, or what the browser has evicted, is missing. A full disk must not stop it loading.
  if (URLS.includes(url)) await keep(url).catch(() => {});
  const kept = await caches.match(url, isImmutable(url) ? {} : { cacheName: CACHE });
  const response = kept ?? (await fetch(request));
  if (destination !== 'worker') return response;
  // A worker obeys the policy that comes with its script, and not the one in the page.
  const headers = new Headers(response.headers);
  headers.set('Content-Security-Policy', POLICY);
  // An isolated page refuses a worker without this, and the script may be older than the host's headers.
  headers.set('Cross-Origin-Embedder-Policy', 'require-corp');
  return new Response(response.body, { status: response.status, headers });
}

self.addEventListener('install', (event) => {
  const wanted = URLS.filter((url) => !isUnwanted(url.slice(scope.length)));
  event.waitUntil(Promise.all(wanted.map(keep)).then(() => self.skipWaiting()));
});

self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim().then(forgetOldReleases)));

self.addEventListener('fetch', (event) => {
  const { request } = event;
  if (request.method !== 'GET') return;
  if ([scope, PAGE].includes(request.url.replace(/[?#].*/s, ''))) {
    const response = page(request);
    event.respondWith(response);
    // Asking for the new page waits until it has taken the old one's place.
    event.waitUntil(response.then(() => self.clients.get(event.resultingClientId)).then(forgetOldReleases));
  } else if (isImmutable(request.url) || URLS.includes(request.url)) event.respondWith(file(event));
});
