import { crashed, notLoaded, RigError } from '../api/errors.js';
import type { Stage } from '../api/types/calls.js';
import { cached } from './cached.js';
import { openInCore, startCore } from './core.js';
import { loadClipFile, splitClipFiles } from './files/clip.js';
import { labelOf, loadSource } from './files/load.js';
import { openVideo } from './files/video.js';
import type { Host } from './host.js';
import type { Source, SourceFile, WorkerSetup } from './messages.js';
import { createNetworks } from './networks/networks.js';
import { operationsOn } from './operations.js';
import type { Operations, Request } from './protocol.js';
import type { Services } from './services.js';

function loading<Result>(what: string, result: Promise<Result>): Promise<Result> {
  return result.catch((error) => Promise.reject(notLoaded(what, error)));
}

/** The buffers of the typed arrays in a result. */
function buffersOf(value: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return [value.buffer as ArrayBuffer];
  return typeof value === 'object' && !Array.isArray(value)
    ? Object.values(value ?? {}).flatMap(buffersOf)
    : [];
}

/** Returns the worker's message handler. The rigger sends a call only when the last has ended. */
export function serveRequests(host: Host): (request: Request) => void {
  const models = new Map<number, Operations>();
  let urls: WorkerSetup['urls'] = {};
  let networks = createNetworks(host, { urls });
  const loadCore = cached(() => loading("Marrow's core", host.loadCore(urls.core).then(startCore)));
  const reach = (stage: Stage, share?: number) => host.reply({ kind: 'stage', stage, share }, []);
  const loadDraco = () => loading('The Draco decoder', host.loadDraco(urls.draco));
  const services: Services = {
    reach,
    load: (source) => loadSource(source, host, loadDraco),
    loadClip: (source) => loadClipFile(source, host, loadDraco),
    splitClips: (source) => splitClipFiles(source, host),
    loadCodec: (name) => loading('A texture decoder', host.loadCodec(name, urls[name])),
    openVideo: (footage) => openVideo(footage, host),
  };

  async function open(source: Source): Promise<Operations> {
    reach('open');
    const files: SourceFile[] = [];
    const [started, loaded] = await Promise.all([loadCore(), loadSource(source, host, loadDraco, files)]);
    const model = openInCore(started, loaded, source.character, networks.run, reach);
    if (source.kind === 'path' && source.stays && !source.files) host.reply({ kind: 'read', files }, []);
    // The model's folder outlives this call, and would keep the files in memory.
    files.length = 0;
    return operationsOn(model, loaded, services);
  }

  async function call({ model, source, operation, args }: Request & { kind: 'call' }): Promise<void> {
    try {
      if (source && !models.has(model)) {
        host.reply({ kind: 'opening', file: labelOf(source) }, []);
        models.set(model, await open(source));
      }
      const operations = models.get(model) as Operations;
      const value: unknown = await Reflect.apply(operations[operation], operations, args);
      host.reply({ kind: 'done', value }, [...new Set(buffersOf(value))]);
    } catch (error) {
      const { code, detail, file } = error instanceof RigError ? error : crashed(error);
      host.reply({ kind: 'failed', code, detail, file }, []);
    }
  }

  return (request) => {
    if (request.kind === 'start') {
      urls = request.urls;
      networks = createNetworks(host, request);
    } else if (request.kind === 'preload') {
      networks.preload();
      void loadCore();
    } else if (request.kind === 'backend') {
      networks.setBackend(request.backend);
    } else if (request.kind === 'call') {
      void call(request);
    } else {
      models.get(request.model)?.close();
      models.delete(request.model);
    }
  };
}
