import type { NamedFile } from 'marrow-rig';
import type { Work } from '../store/work.ts';
import { databaseOf, done } from './database.ts';

/** Of what the records hold. Work stored under a later version is not offered. */
const VERSION = 2;
const transact = databaseOf('marrow', 'unsaved');

export interface UnsavedWork {
  name: string;
  files: NamedFile[];
  work: Work;
}

/** Tells this page's records from those of another tab. */
const writer = Math.random();
let written: Record<string, unknown> = {};

/** The files, the rig and the clips are large and seldom change, so each is written only when it has. */
export async function storeUnsaved({ name, files, work }: UnsavedWork): Promise<void> {
  const { rig, motions, ...rest } = work;
  const records = { head: { version: VERSION, writer, name }, files, rig, motions, rest };
  await transact(async (store) => {
    const isOurs = (await done(store.get('head')))?.writer === writer;
    for (const [key, value] of Object.entries(records)) {
      if (!isOurs || written[key] !== value) store.put(value, key);
    }
  });
  written = records;
}

/** Version 1 differs only in its rig, which needs the library's `upgradeRig`. */
export function readUnsaved(): Promise<UnsavedWork | undefined> {
  return transact(async (store) => {
    const head = await done(store.get('head'));
    if (!(head?.version <= VERSION)) return undefined;
    const [files, rig, motions, rest] = await Promise.all(
      ['files', 'rig', 'motions', 'rest'].map((key) => done(store.get(key))),
    );
    return { name: head.name, files, work: { ...rest, rig, motions } };
  });
}

/** `own` spares what another tab, or an earlier visit, stored. */
export function forgetUnsaved(whose: 'own' | 'any'): Promise<void> {
  return transact(async (store) => {
    if (whose === 'any' || (await done(store.get('head')))?.writer === writer) store.clear();
  });
}
