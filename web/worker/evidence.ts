/** The operations on pictures and videos, which the worker decodes for the core. */

import { withFile } from '../api/errors.js';
import { PICTURE_MAKER } from '../api/file-types.js';
import { describeNotice, notice, warned } from '../api/notices.js';
import type { Settings } from '../api/settings.js';
import type { Discovered, Followed, Picture } from '../api/types/evidence.js';
import type { FitTerm } from '../api/types/options.js';
import type { Rig } from '../api/types/rig.js';
import { type CoreModel, toRig, toRigSettings } from './core.js';
import { encodePng, loadImageDecoder } from './files/images.js';
import { labelOf } from './files/load.js';
import type { Evidence, Footage, Source } from './messages.js';
import { suggestPrompts } from './prompts.js';
import type { Services } from './services.js';

export function evidenceOperations(model: CoreModel, pictures: Uint8Array[], services: Services) {
  async function readFrames(sources: Source[], settings: Settings): Promise<Float32Array[]> {
    if (sources.length === 0) return [];
    const vertices = model.listTrackedVertices(toRigSettings(settings));
    const frames: Float32Array[] = [];
    for (const source of sources) {
      try {
        frames.push(model.readTrackedPositions((await services.load(source)).readable, vertices));
      } catch (error) {
        throw withFile(error, labelOf(source));
      }
    }
    return frames;
  }

  return {
    async picture(rig: Rig, size: number): Promise<Picture> {
      const decode = await loadImageDecoder();
      const { pixels, notices } = model.renderPicture(rig, size, (id) => decode(pictures[id] as Uint8Array));
      return {
        png: await encodePng(pixels, { Software: PICTURE_MAKER }),
        prompts: suggestPrompts(rig),
        ...warned(notices),
      };
    },
    async followVideo(rig: Rig, footage: Footage, without: FitTerm[]): Promise<Followed> {
      const video = await services.openVideo(footage);
      try {
        const followed = model.followVideo(rig, video, without);
        const suggestions = followed.suggestions.map((bone) => {
          const poor = notice('POOR_FIT', {}, [bone.parent, bone.child]);
          return {
            notice: poor,
            message: describeNotice(poor),
            edit: { kind: 'add', ...bone, centre: true } as const,
          };
        });
        return { ...followed, suggestions, ...warned(followed.notices) };
      } catch (error) {
        throw withFile(error, footage.name);
      }
    },
    async discover(evidence: Evidence, settings: Settings): Promise<Discovered> {
      const frames = await readFrames(evidence.frames, settings);
      const videos = await Promise.all(evidence.videos.map(services.openVideo));
      const { rig, clips } = model.discover({ frames, fps: evidence.fps, videos }, toRigSettings(settings));
      return { rig: toRig(rig), clips };
    },
  };
}
