import { notLoaded, RigError, stopped } from '../api/errors.js';
import type { Stage } from '../api/types/calls.js';
import type { Reply, Source, WorkerSetup } from '../worker/messages.js';
import type { Operations, ResultOf } from '../worker/protocol.js';
import type { Platform, WorkerHandle } from './platform.js';

export interface Model {
  id: number;
  source: Source;
  /** What errors call it, once a worker has said. */
  file?: string;
}

export interface Call<Name extends keyof Operations = keyof Operations> {
  model: Model;
  operation: Name;
  /** Asked for when the call's turn comes, so that it sees what earlier calls did. */
  args(): Parameters<Operations[Name]>;
  /** Runs before the next call starts. */
  onDone?(value: ResultOf<Name>): void;
  onStage(stage: Stage, share?: number): void;
  signal?: AbortSignal;
}

interface Pending {
  call: Call;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

// After one of these the worker's memory cannot be trusted, or is too full.
const FATAL = ['INTERNAL', 'OUT_OF_MEMORY', 'LOAD_FAILED'];

const cancelled = () => new RigError('CANCELLED', 'The call was cancelled.');
export const disposed = (what: string) => new RigError('DISPOSED', `The ${what} has been disposed.`);

/** Runs calls in a worker, one at a time. A new worker reopens each model from its source when needed. */
export class Connection {
  #worker?: WorkerHandle;
  #hasReplied = false;
  readonly #opened = new Set<number>();
  #running?: Pending;
  #waiting: Pending[] = [];
  #disposed = false;

  constructor(
    private readonly platform: Platform,
    private readonly setup: WorkerSetup,
  ) {}

  call<Name extends keyof Operations>(call: Call<Name>): Promise<ResultOf<Name>> {
    if (this.#disposed) return Promise.reject(disposed('rigger'));
    if (call.signal?.aborted) return Promise.reject(cancelled());
    const abort = () => this.#drop((pending) => pending.call === call, cancelled());
    call.signal?.addEventListener('abort', abort);
    return new Promise<ResultOf<Name>>((resolve, reject) => {
      this.#waiting.push({ call, resolve, reject });
      this.#next();
    }).finally(() => call.signal?.removeEventListener('abort', abort));
  }

  /** Has the worker load what every rig needs. Whatever fails is tried again by the call that needs it. */
  preload(): void {
    if (this.#disposed) return;
    try {
      this.#worker ??= this.#startWorker();
    } catch {
      return;
    }
    this.#worker.post({ kind: 'preload' });
    this.#worker.setBusy(this.#running !== undefined);
  }

  setBackend(backend: WorkerSetup['backend']): void {
    this.setup.backend = backend;
    this.#worker?.post({ kind: 'backend', backend });
  }

  close(model: Model): void {
    this.#drop((pending) => pending.call.model === model, disposed('character'));
    this.#opened.delete(model.id);
    this.#worker?.post({ kind: 'close', model: model.id });
  }

  dispose(): void {
    this.#disposed = true;
    this.#drop(() => true, disposed('rigger'));
    this.#endWorker();
  }

  /** Rejects calls. WASM cannot be interrupted, so stopping the running one ends the worker. */
  #drop(matches: (pending: Pending) => boolean, error: unknown): void {
    for (const pending of this.#waiting.filter(matches)) pending.reject(error);
    this.#waiting = this.#waiting.filter((pending) => !matches(pending));
    if (!this.#running || !matches(this.#running)) return;
    this.#endWorker();
    this.#running.reject(error);
    this.#finish();
  }

  #finish(): void {
    this.#running = undefined;
    this.#next();
  }

  #next(): void {
    while (!this.#running && this.#waiting[0]) {
      const [pending] = this.#waiting.splice(0, 1) as [Pending];
      try {
        this.#send(pending.call);
        this.#running = pending;
      } catch (error) {
        pending.reject(error instanceof RigError ? error : this.#failure(error));
      }
    }
    this.#worker?.setBusy(this.#running !== undefined);
  }

  #send(call: Call): void {
    const { model, operation } = call;
    const args = call.args();
    this.#worker ??= this.#startWorker();
    const source = this.#opened.has(model.id) ? undefined : model.source;
    this.#worker.post({ kind: 'call', model: model.id, source, operation, args });
  }

  #startWorker(): WorkerHandle {
    const worker = this.platform.spawn(this.setup.urls.worker, {
      onReply: (reply) => worker === this.#worker && this.#receive(reply),
      onCrash: (cause) => {
        if (worker !== this.#worker) return;
        const error = this.#failure(cause);
        this.#endWorker();
        this.#drop((pending) => pending === this.#running, error);
      },
    });
    worker.post({ kind: 'start', ...this.setup });
    return worker;
  }

  #failure(cause: unknown): RigError {
    const { code, reason } = this.#hasReplied ? stopped(cause) : notLoaded("Marrow's worker", cause);
    return new RigError(code, reason, this.#running?.call.model.file);
  }

  #endWorker(): void {
    this.#worker?.end();
    this.#worker = undefined;
    this.#hasReplied = false;
    this.#opened.clear();
  }

  #receive(reply: Reply): void {
    this.#hasReplied = true;
    const running = this.#running;
    if (!running) return;
    const { model } = running.call;
    if (reply.kind === 'opening') {
      model.file = reply.file;
      return;
    }
    if (reply.kind === 'read') {
      Object.assign(model.source, { files: reply.files });
      return;
    }
    if (reply.kind === 'stage') {
      try {
        running.call.onStage(reply.stage, reply.share);
      } catch (error) {
        this.#drop((pending) => pending === running, error);
      }
      return;
    }
    if (reply.kind === 'done') {
      this.#opened.add(model.id);
      running.call.onDone?.(reply.value as never);
      running.resolve(reply.value);
    } else {
      if (FATAL.includes(reply.code)) this.#endWorker();
      running.reject(new RigError(reply.code, reply.detail, reply.file ?? model.file));
    }
    this.#finish();
  }
}
