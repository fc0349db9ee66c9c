/** The list of recent work in IndexedDB. An entry is a small head, and records that are read when it is opened. */
import type { NamedFile } from 'marrow-rig';
import type { OpenedModel } from '../store/editor.ts';
import type { Work } from '../store/work.ts';
import { databaseOf, done } from './database.ts';

/** Of what the records hold. An entry of a later version is not listed. */
const VERSION = 3;
const TOUCHES_A_RECORD = 32;
const transact = databaseOf('marrow', 'unsaved');
const rangeOf = (...start: string[]) => IDBKeyRange.bound(start, [...start, []]);

type Entry = OpenedModel['entry'];

export interface Head {
  id: string;
  version: number;
  /** Changes with every write, so that a tab can tell another's. */
  revision: number;
  name: string;
  /** Milliseconds since 1970. */
  changed: number;
  thumbnail?: ImageData;
  /** The names and sizes of its files, while it has only the rig that Marrow would give them again. */
  untouched?: string;
}

export interface Snapshot extends Pick<Head, 'name' | 'thumbnail'> {
  entry: Entry;
  files: NamedFile[];
  work: Work;
  isUntouched: boolean;
}

/** By entry and key: what each record was last made from. */
const written = new WeakMap<Entry, Map<string, readonly unknown[]>>();

/** Each with what it is made from. They are large and seldom change together, so each is written only when it has. */
function recordsOf({ files, work }: Snapshot): [key: string, value: unknown, sources: readonly unknown[]][] {
  const { rig, motions, ...rest } = work;
  const strokes = Array.from({ length: Math.ceil(rig.touches.length / TOUCHES_A_RECORD) }, (_, index) =>
    rig.touches.slice(index * TOUCHES_A_RECORD, (index + 1) * TOUCHES_A_RECORD),
  );
  // The shelf keeps its own clips.
  const own = motions.filter(
    (motion) => motion.kind !== 'imported' || !motion.shelf || rest.included.includes(motion.name),
  );
  return [
    ['files', files, [files]],
    ['rig', { ...rig, touches: [] }, [rig]],
    ['motions', own, own],
    ['rest', rest, [work]],
    ...strokes.map((touches, index): [string, unknown, unknown[]] => [
      `touches ${String(index).padStart(6, '0')}`,
      touches,
      touches,
    ]),
  ];
}

function remove(store: IDBObjectStore, id: string): void {
  store.delete(['head', id]);
  store.delete(rangeOf('record', id));
}

/** Where another tab has changed the entry, this one's work becomes an entry of its own. */
export async function storeRecent(snapshot: Snapshot): Promise<void> {
  const { entry, name, files, thumbnail, isUntouched } = snapshot;
  const records = recordsOf(snapshot);
  const sizes = files.map(({ name, data }) => [name, data instanceof Blob ? data.size : data.byteLength]);
  const untouched = isUntouched ? JSON.stringify(sizes) : undefined;
  const head = await transact(async (store) => {
    const heads: Head[] = await done(store.getAll(rangeOf('head')));
    const stored = heads.find(({ id }) => id === entry.id);
    const isOurs = stored !== undefined && stored.revision === entry.revision;
    const revision = Math.random();
    const id = stored && !isOurs ? `${entry.id} ${revision}` : entry.id;
    const known = isOurs ? written.get(entry) : undefined;
    for (const other of heads)
      if (untouched && other.untouched === untouched && other.id !== id) remove(store, other.id);
    if (!known) remove(store, id);
    for (const key of known?.keys() ?? [])
      if (!records.some(([each]) => each === key)) store.delete(['record', id, key]);
    for (const [key, value, sources] of records) {
      const before = known?.get(key);
      if (before?.length !== sources.length || sources.some((source, at) => source !== before[at]))
        store.put(value, ['record', id, key]);
    }
    const head: Head = {
      id,
      version: VERSION,
      revision,
      name,
      changed: Date.now(),
      thumbnail: thumbnail ?? stored?.thumbnail,
      untouched,
    };
    store.put(head, ['head', id]);
    return head;
  });
  Object.assign(entry, { id: head.id, revision: head.revision });
  written.set(entry, new Map(records.map(([key, , sources]) => [key, sources])));
}

/** Versions 1 and 2 had room for one model, under bare keys. Their rig needs the library's `upgradeRig`. */
async function migrate(store: IDBObjectStore): Promise<void> {
  const old = await done(store.get('head'));
  if (!(old?.version <= 2)) return;
  const id = `${Date.now()} ${Math.random()}`;
  for (const key of ['files', 'rig', 'motions', 'rest']) {
    store.put(await done(store.get(key)), ['record', id, key]);
    store.delete(key);
  }
  store.put({ id, version: VERSION, revision: 0, name: old.name, changed: Date.now() } satisfies Head, [
    'head',
    id,
  ]);
  store.delete('head');
}

/** Latest first. */
export function listRecent(): Promise<Head[]> {
  return transact(async (store) => {
    await migrate(store);
    const heads: Head[] = await done(store.getAll(rangeOf('head')));
    return heads
      .filter(({ version }) => version <= VERSION)
      .sort((one, other) => other.changed - one.changed);
  });
}

export function readRecent(id: string): Promise<Pick<Snapshot, 'entry' | 'files' | 'work'>> {
  return transact(async (store) => {
    const head: Head | undefined = await done(store.get(['head', id]));
    if (!head) throw new Error('That work has been removed, in another tab.');
    const range = rangeOf('record', id);
    // In the order of their keys.
    const [files, motions, rest, rig, ...strokes] = await done(store.getAll(range));
    const touches = [...rig.touches, ...strokes.flat()];
    return {
      entry: { id, revision: head.revision },
      files,
      work: { ...rest, motions, rig: { ...rig, touches } },
    };
  });
}

export const removeRecent = (id: string) => transact(async (store) => remove(store, id));
