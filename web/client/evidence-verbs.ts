import { listOf } from '../api/checks/editing.js';
import { invalidArgument } from '../api/errors.js';
import { checkFrameCount } from '../api/limits.js';
import { type Notice, warned } from '../api/notices.js';
import { OPTIONS, OUTPUT } from '../api/options.js';
import { resolveOptions, resolveOutput } from '../api/settings.js';
import type { Input } from '../api/types/calls.js';
import type { FitFileVerbs, FitVerbs } from '../api/types/evidence.js';
import type { Character, Rigger } from '../api/types/rigger.js';
import { toFootage } from './footage.js';
import type { Platform } from './platform.js';
import type { RemoteModel } from './remote-model.js';
import { toSource } from './source.js';
import { secondsSince, Task } from './task.js';

export function fitVerbs(model: RemoteModel, platform: Platform): FitVerbs {
  return {
    async picture(options = {}) {
      const task = new Task([], options);
      const { size = OPTIONS.size.default } = options;
      return model.call(task, 'picture', () => [model.rig, size]);
    },
    async followVideo(video, options = {}) {
      const task = new Task(['fit'], options);
      const [terms, footage] = [[...(options.without ?? [])], await toFootage(video, platform)];
      return task.finish(model.call(task, 'followVideo', () => [model.rig, footage, terms]));
    },
    async discover(options = {}) {
      const task = new Task(['solid', 'fit'], options);
      const { frames = [], fps = OPTIONS.fps.default, videos = [] } = options;
      const settings = resolveOptions({ ...options, method: 'geometric' });
      checkFrameCount(listOf(frames, 'frames').length);
      if (listOf(videos, 'videos').length > 0 && frames.length > 0)
        throw invalidArgument('Give frames or videos, not both.');
      const [sources, footage] = await Promise.all([
        Promise.all(frames.map((frame) => toSource(frame, platform))),
        Promise.all(videos.map((video) => toFootage(video, platform))),
      ]);
      const found = await model.call(
        task,
        'discover',
        () => [{ frames: sources, fps, videos: footage }, settings],
        ({ rig }) => rig,
      );
      return task.finish(Promise.resolve(structuredClone(found)));
    },
  };
}

export function fitFileVerbs(open: Rigger['open']): FitFileVerbs {
  async function using<Result>(
    input: Input,
    signal: AbortSignal | undefined,
    use: (character: Character) => Promise<Result>,
  ): Promise<Result> {
    const character = await open(input, { signal });
    try {
      return await use(character);
    } finally {
      character.dispose();
    }
  }

  return {
    picture: async (input, { up, front, ...options } = {}) =>
      using(input, options.signal, async (character) => {
        const { signal } = options;
        const saved = up || front ? undefined : await character.saved({ signal });
        await (saved ? character.setRig(saved.rig, { signal }) : character.rig({ up, front, signal }));
        return character.picture(options);
      }),
    async discover(input, options = {}) {
      const started = performance.now();
      const { format } = resolveOutput(options);
      const output = Object.fromEntries(OUTPUT.map((name) => [name, options[name]]));
      const evidence = { ...options, ...Object.fromEntries(OUTPUT.map((name) => [name, undefined])) };
      const { signal } = evidence;
      return using(input, signal, async (character) => {
        const { rig, clips } = await character.discover(evidence);
        const { notices } = rig.report;
        const onNotice = (notice: Notice) => notices.push(notice);
        const bytes = await character.export({ ...output, clips, signal, format, onNotice });
        Object.assign(rig.report, warned(notices), { seconds: secondsSince(started) });
        return { rig, clips, bytes, format };
      });
    },
  };
}
