import { checkValue } from '../api/option-types.js';
import {
  CHARACTER_VERBS,
  checkOptions,
  OPTIONS,
  type OptionName,
  RIGGER_OPTIONS,
  RIGGER_VERBS,
} from '../api/options.js';
import type { RiggerOptions } from '../api/types/options.js';
import type { Rigger } from '../api/types/rigger.js';
import { toCharacter } from './character.js';
import { Connection } from './connection.js';
import { fitFileVerbs } from './evidence-verbs.js';
import { fileVerbs } from './file-verbs.js';
import type { Platform } from './platform.js';
import { RemoteModel } from './remote-model.js';
import { toSource } from './source.js';
import { Task } from './task.js';

type VerbOf<Verbs> = {
  [Name in keyof Verbs & string]: Verbs[Name] extends (...args: never) => Promise<unknown> ? Name : never;
}[keyof Verbs & string];

/** The same object, each of whose verbs first checks its options. */
function withChecks<Verbs extends object>(
  verbs: Verbs,
  table: Record<VerbOf<Verbs>, { position: number; options: OptionName[] }>,
): Verbs {
  const checked = (Object.keys(table) as VerbOf<Verbs>[]).map((verb) => [
    verb,
    async (...args: unknown[]) => {
      checkOptions(verb, table[verb].options, args[table[verb].position]);
      return Reflect.apply(verbs[verb] as () => unknown, verbs, args);
    },
  ]);
  return { ...verbs, ...Object.fromEntries(checked) };
}

export function createRiggerOn(platform: Platform, options?: RiggerOptions): Rigger {
  const { backend, threads, preload } = options ?? {};
  checkOptions('createRigger', RIGGER_OPTIONS, options ?? {});
  const urls = Object.entries(options?.assets ?? {}).map(([name, url]) => [
    name,
    url && platform.resolveUrl(url),
  ]);
  const connection = new Connection(platform, { urls: Object.fromEntries(urls), backend, threads });
  if (preload) connection.preload();

  const rigger: Rigger = {
    ...fileVerbs(connection, platform),
    ...fitFileVerbs((input, options) => rigger.open(input, options)),
    async open(input, options = {}) {
      const task = new Task(['open'], options);
      const source = { ...(await toSource(input, platform)), character: options.character };
      const model = new RemoteModel(connection, source.kind === 'path' ? { ...source, stays: true } : source);
      try {
        const summary = await task.finish(model.call(task, 'summary', () => []));
        return withChecks(toCharacter(model, summary, platform), CHARACTER_VERBS);
      } catch (error) {
        model.dispose();
        throw error;
      }
    },
    async setBackend(chosen) {
      checkValue('backend', OPTIONS.backend, chosen);
      connection.setBackend(chosen);
    },
    dispose: () => connection.dispose(),
  };
  return withChecks(rigger, RIGGER_VERBS);
}
