import { serveRequests } from './worker/requests.js';

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

async function download(url: string | URL): Promise<ArrayBuffer> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response.arrayBuffer();
}

const handle = serveRequests({
  reply: (reply, transfer) => postMessage(reply, { transfer }),
  loadCore: (url) => download(url ?? new URL('./marrow.wasm', import.meta.url)),
  loadDraco: (url) => download(url ?? new URL('./draco_decoder_gltf.wasm', import.meta.url)),
  readBlob: (blob) => new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob)),
});
addEventListener('message', (event) => handle(event.data));
