/** The clips that the user has added, which stay in the browser for every later character. */
import type { NamedFile } from 'marrow-rig';
import type { Editor } from '../store/editor.ts';
import { freeName, type Motion, type Work } from '../store/work.ts';
import { databaseOf, done } from './database.ts';

/** Of what the records hold. Those of a later version are left unread. */
const VERSION = 1;
const transact = databaseOf('marrow-shelf', 'clips');
const rangeOf = (kind: 'take' | 'file') => IDBKeyRange.bound([kind], [kind, []]);

const idOf = (motion: Motion) => (motion.kind === 'imported' ? motion.shelf?.id : undefined);
/** A file is stored once, however many takes it has. */
const fileIds = new WeakMap<NamedFile[], string>();

/** In the order that they were added. A file whose takes are all gone is deleted. */
export function readShelf(): Promise<Motion[]> {
  return transact(async (store) => {
    const [takes, stored] = await Promise.all([
      done(store.getAll(rangeOf('take'))),
      done(store.getAll(rangeOf('file'))),
    ]);
    const files = new Map<string, NamedFile[]>(stored.map(({ id, files }) => [id, files]));
    for (const [id, each] of files) {
      fileIds.set(each, id);
      if (!takes.some(({ file }) => file === id)) store.delete(['file', id]);
    }
    return takes
      .filter(({ version, file }) => version <= VERSION && files.has(file))
      .map(({ motion, file }) => ({ ...motion, files: files.get(file) }));
  });
}

/** A clip in the work goes before the shelf's of its name, as when a download that holds it is resumed. */
export function withShelf(work: Work, shelved: Motion[]): Work {
  const motions = [...work.motions];
  for (const motion of shelved) {
    if (!work.motions.some((own) => idOf(own) === idOf(motion) || own.name === motion.name))
      motions.push({ ...motion, name: freeName(motion.name, motions) });
  }
  return motions.length > work.motions.length ? { ...work, motions } : work;
}

/** Stores each change to the shelf's clips, so that another tab's stay. */
export function keepShelf(editor: Editor): void {
  let { character, motions: before } = editor.state;
  editor.watch(['motions'], (state) => {
    const old = state.character === character ? before : state.motions;
    ({ character, motions: before } = state);
    const changed = state.motions.filter((motion) => idOf(motion) && !old.includes(motion));
    const removed = old.map(idOf).filter((id) => id && !state.motions.some((motion) => idOf(motion) === id));
    if (changed.length + removed.length === 0) return;
    transact(async (store) => {
      for (const id of removed) store.delete(['take', String(id)]);
      for (const each of changed) {
        if (each.kind !== 'imported' || !each.shelf) continue;
        const { files, ...motion } = each;
        const file = fileIds.get(files) ?? each.shelf.id;
        fileIds.set(files, file);
        if ((await done(store.count(['file', file]))) === 0) {
          const kept = files.map(({ name, data }) => ({ name, data: new Blob([data as BlobPart]) }));
          store.put({ id: file, files: kept }, ['file', file]);
        }
        store.put({ version: VERSION, file, motion }, ['take', each.shelf.id]);
      }
    }).catch(() =>
      editor.shell.messages.show('note', [
        'This browser would not keep these clips for your next character.',
      ]),
    );
  });
}
