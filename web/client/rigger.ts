import { warned } from '../api/notices.js';
import {
  CHARACTER_VERBS,
  checkOptions,
  type OptionName,
  RIGGER_OPTIONS,
  RIGGER_VERBS,
} from '../api/options.js';
import { checkAnimateOptions, clipFilesOf, resolveOptions, resolveOutput } from '../api/settings.js';
import type { Input } from '../api/types/calls.js';
import type { OutputOptions, RiggerOptions, RigOptions } from '../api/types/options.js';
import type { Rigger } from '../api/types/rigger.js';
import { animate } from './animate.js';
import { RIG_STAGES, toCharacter } from './character.js';
import { Connection } from './connection.js';
import { fitFileVerbs } from './evidence-verbs.js';
import type { Platform } from './platform.js';
import { RemoteModel } from './remote-model.js';
import { toSource } from './source.js';
import { secondsSince, Task } from './task.js';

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
  const { backend, threads } = options ?? {};
  checkOptions('createRigger', RIGGER_OPTIONS, options ?? {});
  const urls = Object.entries(options?.assets ?? {}).map(([name, url]) => [
    name,
    url && platform.resolveUrl(url),
  ]);
  const connection = new Connection(platform, { urls: Object.fromEntries(urls), backend, threads });

  async function fileToFile(
    operation: 'rig' | 'skin',
    input: Input,
    options: RigOptions & OutputOptions = {},
  ) {
    const started = performance.now();
    const task = new Task(['open', ...RIG_STAGES, 'write'], options);
    const output = resolveOutput(options);
    const settings = resolveOptions(options, output.format);
    const [source, skeleton] = await Promise.all([
      toSource(input, platform),
      options.skeleton === undefined ? undefined : toSource(options.skeleton, platform),
    ]);
    const model = new RemoteModel(connection, source);
    try {
      const { rig, warnings, notices, ...files } = await task.finish(
        model.call(task, 'makeFile', () => [operation, settings, output, skeleton]),
      );
      Object.assign(rig.report, warned(rig.report.notices, notices), { seconds: secondsSince(started) });
      return { ...files, rig };
    } finally {
      model.dispose();
    }
  }

  const rigger: Rigger = {
    ...fitFileVerbs((input, options) => rigger.open(input, options)),
    async open(input, options = {}) {
      const task = new Task(['open'], options);
      const source = await toSource(input, platform);
      const model = new RemoteModel(connection, source.kind === 'path' ? { ...source, stays: true } : source);
      try {
        const summary = await task.finish(model.call(task, 'summary', () => []));
        return withChecks(toCharacter(model, summary, platform), CHARACTER_VERBS);
      } catch (error) {
        model.dispose();
        throw error;
      }
    },
    rig: (input, options) => fileToFile('rig', input, options),
    skin: (input, options) => fileToFile('skin', input, options),
    async animate(input, options = {}) {
      const started = performance.now();
      const task = new Task(options.video ? ['open', 'fit', 'write'] : ['open', 'write'], options);
      checkAnimateOptions(options);
      const [source, clipFiles] = await Promise.all([
        toSource(input, platform),
        Promise.all(clipFilesOf(options).map((file) => toSource(file, platform))),
      ]);
      const model = new RemoteModel(connection, source);
      try {
        const summary = await model.call(task, 'summary', () => []);
        const made = await animate(toCharacter(model, summary, platform), model, task, options, clipFiles);
        return { ...made, seconds: secondsSince(started) };
      } finally {
        model.dispose();
      }
    },
    dispose: () => connection.dispose(),
  };
  return withChecks(rigger, RIGGER_VERBS);
}
