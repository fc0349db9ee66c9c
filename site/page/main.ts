// A shadow root cannot declare fonts. Without these the editor takes the system's.
import '@fontsource-variable/bricolage-grotesque';
import '@fontsource-variable/instrument-sans';
import 'marrow-rig/element';

/** Fetches the rest of the release in the background, with WebGPU's runtime if this browser will use it. */
async function keepForOffline(): Promise<void> {
  const { chooseBackend } = await import('marrow-rig');
  await navigator.serviceWorker.register(`service-worker.js?backend=${await chooseBackend()}`);
  await navigator.serviceWorker.ready;
  document.getElementById('offline')?.removeAttribute('hidden');
}

// Plain HTTP and some private windows have no service workers. The page then needs the network, as any does.
addEventListener('load', () => keepForOffline().catch(() => {}));
