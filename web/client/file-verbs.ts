/** The verbs from file to file. Each does every character in the file, unless it is told which. */
import { type Notice, notice, warned } from '../api/notices.js';
import type { OutputSettings } from '../api/settings.js';
import {
  checkAnimateOptions,
  clipFilesOf,
  hasBudget,
  resolveOptions,
  resolveOutput,
} from '../api/settings.js';
import type { Input } from '../api/types/calls.js';
import type { FileOptionsOf } from '../api/types/options.js';
import type { Written } from '../api/types/output.js';
import type { Rigger } from '../api/types/rigger.js';
import type { Source, Summary } from '../worker/messages.js';
import { animate, savedWork } from './animate.js';
import { RIG_STAGES, toCharacter } from './character.js';
import type { Connection } from './connection.js';
import type { Platform } from './platform.js';
import { RemoteModel } from './remote-model.js';
import { toGuide, toSource } from './source.js';
import { secondsSince, Task } from './task.js';

type Files = Written & { glb: Uint8Array<ArrayBuffer>; notices: Notice[] };

/** Work on one character. */
type Pass<Made> = (model: RemoteModel, summary: Summary, output: OutputSettings) => Promise<Made>;

const asGlb = (output: OutputSettings): OutputSettings => ({ format: 'glb', for: output.for });
const fileOf = (path: string, data: Uint8Array): Source => ({ kind: 'files', files: [{ path, data }] });

export function fileVerbs(
  connection: Connection,
  platform: Platform,
): Pick<Rigger, 'rig' | 'skin' | 'animate'> {
  async function using<Made>(task: Task, source: Source, output: OutputSettings, pass: Pass<Made>) {
    const model = new RemoteModel(connection, source);
    try {
      return await pass(model, await model.call(task, 'summary', () => []), output);
    } finally {
      model.dispose();
    }
  }

  /** A rigged file as it is, in the output's format. */
  const convert = (task: Task, source: Source, output: OutputSettings): Promise<Files> =>
    using(task, source, output, async (model, summary) => {
      const { rig } = await savedWork(toCharacter(model, summary, platform), task.signal);
      return model.call(task, 'addClips', () => [rig, [], undefined, output]);
    });

  /** The main character goes first, so that its joints get the plain names. Each other opens the GLB so far. */
  async function overCharacters<Made extends Files>(
    task: Task,
    source: Source,
    output: OutputSettings,
    onMain: Pass<Made>,
    onOther: Pass<Files | undefined>,
  ): Promise<Made> {
    const { made, name, others } = await using(task, source, output, async (model, summary) => {
      const all = Array.from(
        { length: source.character || output.clipsOnly ? 0 : summary.characterCount },
        (_, at) => at + 1,
      );
      const others = all.filter((character) => character !== summary.character);
      return {
        made: await onMain(model, summary, others.length > 0 ? asGlb(output) : output),
        ...summary,
        others,
      };
    });
    if (others.length === 0) return made;
    let { glb } = made;
    let count = 1;
    for (const character of others) {
      const next = await using(task, { ...fileOf(name, glb), character }, asGlb(output), onOther).catch(
        (error) => {
          // A rigged character's parts count as one, whose bounds may have taken in what stood between them.
          if (Object(error).detail?.code !== 'NO_SUCH_CHARACTER') throw error;
        },
      );
      if (next) [glb, count] = [next.glb, count + 1];
    }
    const files =
      output.format === 'glb' && !hasBudget(output)
        ? { glb, bytes: glb, notices: [] }
        : await convert(task, fileOf(name, glb), output);
    const several = count > 1 ? [notice('SEVERAL_CHARACTERS', { count })] : [];
    return { ...made, ...files, ...warned(made.notices, files.notices, several) };
  }

  async function bind(verb: 'rig' | 'skin', input: Input, options: FileOptionsOf<'rig'> = {}) {
    const started = performance.now();
    const task = new Task(['open', ...RIG_STAGES, 'write'], options);
    const output = resolveOutput(options);
    const settings = resolveOptions(options, output.format);
    if (settings.method !== 'geometric' && options.like === undefined) connection.preload();
    const [source, guide] = await Promise.all([toSource(input, platform), toGuide(options, platform)]);
    source.character = options.character;
    const onMain = (model: RemoteModel, _: Summary, to: OutputSettings) =>
      model.call(task, 'makeFile', () => [verb, settings, to, guide]);

    // Standing the main character up has moved the whole scene.
    const inPlace = { ...settings, ...(settings.upright && { up: undefined, front: undefined }) };
    const onOther: Pass<Files | undefined> = async (model, { hasSkeleton }, to) => {
      if (verb === 'skin' && !hasSkeleton) return undefined;
      const other = { ...inPlace, upright: false, height: undefined };
      const made = await model.call(task, 'makeFile', () => [verb, other, to, guide]);
      const isObject =
        verb === 'rig' && made.rig.report.notices.some(({ code }) => code === 'NOT_A_CHARACTER');
      return isObject ? undefined : made;
    };

    async function make() {
      if (!guide || guide.kind === 'skeleton') return overCharacters(task, source, output, onMain, onOther);
      if (guide.kind === 'revision') return using(task, source, output, onMain);
      const plain = { format: 'glb' } as const;
      const made = await using(task, source, plain, async (model, summary) => ({
        ...(await onMain(model, summary, plain)),
        name: summary.name,
      }));
      const { glb: body } = await convert(task, guide.source, plain);
      const { name, rig, glb: piece } = made;
      return { rig, ...(await convert(task, { kind: 'dressed', name, body, piece }, output)) };
    }

    const { rig, glb, format, bytes, notices } = await task.finish(make());
    Object.assign(rig.report, warned(rig.report.notices, notices), { seconds: secondsSince(started) });
    return { rig, glb, format, bytes };
  }

  return {
    rig: (input, options) => bind('rig', input, options),
    skin: (input, options) => bind('skin', input, options),
    async animate(input, options = {}) {
      const started = performance.now();
      const task = new Task(options.video ? ['open', 'fit', 'write'] : ['open', 'write'], options);
      checkAnimateOptions(options);
      const [source, clipFiles] = await Promise.all([
        toSource(input, platform),
        Promise.all(clipFilesOf(options).map((file) => toSource(file, platform))),
      ]);
      source.character = options.character;
      const onMain = (model: RemoteModel, summary: Summary, output: OutputSettings, given = options) =>
        animate(toCharacter(model, summary, platform), model, task, given, clipFiles, output);
      // A video and a bone map are of one character. Another keeps still in a motion that does not suit it.
      const onOther: Pass<Files | undefined> = async (model, summary, output) => {
        const character = toCharacter(model, summary, platform);
        const saved = await character.saved({ signal: task.signal });
        if (!saved) return undefined;
        await character.setRig(saved.rig, { signal: task.signal });
        const suited = await character.motions({ signal: task.signal });
        const motions = options.motions?.filter((name) => name === 'all' || suited.includes(name)) ?? [];
        if (motions.length + clipFiles.length === 0) return undefined;
        return onMain(model, summary, output, { ...options, motions, video: undefined, boneMap: undefined });
      };
      const made = await task.finish(overCharacters(task, source, resolveOutput(options), onMain, onOther));
      return { ...made, seconds: secondsSince(started) };
    },
  };
}
