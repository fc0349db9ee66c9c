/** What a rigger asks of its worker. The worker keeps no rig: each call brings its own. */
import type { Source, WorkerSetup } from './messages.js';
import type { Operations } from './operations.js';

export type { Operations };

export type ResultOf<Name extends keyof Operations> = Awaited<ReturnType<Operations[Name]>>;

export type Request =
  | ({ kind: 'start' } & WorkerSetup)
  | { kind: 'preload' }
  | { kind: 'backend'; backend: WorkerSetup['backend'] }
  | { kind: 'close'; model: number }
  | { kind: 'call'; model: number; source?: Source; operation: keyof Operations; args: unknown[] };
