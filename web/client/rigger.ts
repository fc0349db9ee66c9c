import { invalidArgument } from '../api/errors.js';
import { checkAnimateOptions } from '../api/motion-options.js';
import { checkChoice, resolveOptions } from '../api/options.js';
import { splitOutput } from '../api/output-options.js';
import type { Input, RiggerOptions } from '../api/types/calls.js';
import type { OutputOptions } from '../api/types/output.js';
import type { Rigger } from '../api/types/rigger.js';
import type { RigOptions } from '../api/types/rigging.js';
import { animate } from './animate.js';
import { RIG_STAGES, toCharacter } from './character.js';
import { Connection } from './connection.js';
import { fitFileVerbs } from './evidence-verbs.js';
import type { Platform } from './platform.js';
import { RemoteModel } from './remote-model.js';
import { toSource } from './source.js';
import { secondsSince, Task } from './task.js';

export function createRiggerOn(platform: Platform, options?: RiggerOptions): Rigger {
  const { backend, threads } = options ?? {};
  checkChoice('backend', backend, ['auto', 'webgpu', 'wasm']);
  if (threads !== undefined && !(Number.isInteger(threads) && threads >= 1))
    throw invalidArgument('threads must be a whole number of at least 1.');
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
    const [output, others] = splitOutput(options);
    const settings = resolveOptions({ ...others, for: output.for }, '', output.format);
    const [source, skeleton] = await Promise.all([
      toSource(input, platform),
      options.skeleton === undefined ? undefined : toSource(options.skeleton, platform),
    ]);
    const model = new RemoteModel(connection, source);
    try {
      const rig = await model.change(task, operation, () => [settings, skeleton]);
      const { warnings, ...files } = await task.finish(model.export(task, {}, output, false));
      rig.report.warnings.push(...warnings);
      rig.report.seconds = secondsSince(started);
      return { ...files, rig };
    } finally {
      model.dispose();
    }
  }

  const rigger: Rigger = {
    ...fitFileVerbs((input, options) => rigger.open(input, options)),
    async open(input, options = {}) {
      const task = new Task(['open'], options);
      const model = new RemoteModel(connection, await toSource(input, platform));
      try {
        return toCharacter(
          model,
          await task.finish(model.call(task, { operation: 'summary', args: () => [] })),
          platform,
        );
      } catch (error) {
        model.dispose();
        throw error;
      }
    },
    rig: (input, options) => fileToFile('rig', input, options),
    skin: (input, options) => fileToFile('skin', input, options),
    async animate(input, options) {
      const started = performance.now();
      const task = new Task(options?.video ? ['open', 'fit', 'write'] : ['open', 'write'], options);
      checkAnimateOptions(options);
      const model = new RemoteModel(connection, await toSource(input, platform));
      try {
        const summary = await model.call(task, { operation: 'summary', args: () => [] });
        const made = await animate(toCharacter(model, summary, platform), model, task, options);
        return { ...made, seconds: secondsSince(started) };
      } finally {
        model.dispose();
      }
    },
    dispose: () => connection.dispose(),
  };
  return rigger;
}
