import { crashed, notLoaded, RigError } from '../api/errors.js';
import type { Stage } from '../api/types/calls.js';
import { type Core, Subject, startCore } from './core.js';
import { loadClipFile } from './files/clip.js';
import type { CodecName } from './files/codecs.js';
import { labelOf, loadSource } from './files/load.js';
import { openReel } from './files/reel.js';
import type { Host } from './host.js';
import type { Footage, Source, WorkerSetup } from './messages.js';
import { createNetworks } from './networks/networks.js';
import { openModel } from './operations.js';
import type { Operations, Request } from './protocol.js';

interface Opened {
  subject: Subject;
  operations: Operations;
}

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
  const models = new Map<number, Opened>();
  let urls: WorkerSetup['urls'] = {};
  let ask = createNetworks(host, { urls });
  let core: Promise<Core> | undefined;
  const reach = (stage: Stage, share?: number) => host.reply({ kind: 'stage', stage, share }, []);
  const loadDraco = () => loading('The Draco decoder', host.loadDraco(urls.draco));
  const load = (source: Source) => loadSource(source, host, loadDraco);
  const loadClip = (source: Source) => loadClipFile(source, host, loadDraco);

  async function open(source: Source): Promise<Opened> {
    reach('open');
    core ??= loading("Marrow's core", host.loadCore(urls.core).then(startCore));
    const [started, loaded] = await Promise.all([core, load(source)]);
    const subject = new Subject(started);
    try {
      const services = {
        reach,
        ask,
        load,
        loadClip,
        loadCodec: (name: CodecName) => loading('A texture decoder', host.loadCodec(name, urls[name])),
        openReel: (footage: Footage) => openReel(footage, host),
      };
      return { subject, operations: openModel(subject, loaded, services) };
    } catch (error) {
      if (error instanceof RigError) subject.delete();
      throw error;
    }
  }

  async function call({ model, source, operation, args }: Request & { kind: 'call' }): Promise<void> {
    try {
      if (source && !models.has(model)) {
        host.reply({ kind: 'opening', file: labelOf(source) }, []);
        models.set(model, await open(source));
      }
      const { operations } = models.get(model) as Opened;
      const value: unknown = await Reflect.apply(operations[operation], operations, args);
      host.reply({ kind: 'done', value }, buffersOf(value));
    } catch (error) {
      const { code, detail, file } = error instanceof RigError ? error : crashed(error);
      host.reply({ kind: 'failed', code, detail, file }, []);
    }
  }

  return (request) => {
    if (request.kind === 'start') {
      urls = request.urls;
      ask = createNetworks(host, request);
    } else if (request.kind === 'call') {
      void call(request);
    } else {
      models.get(request.model)?.subject.delete();
      models.delete(request.model);
    }
  };
}
