import { bindingOf } from '../api/binding.js';
import { blame } from '../api/errors.js';
import type { Pixels } from '../api/types/calls.js';
import type { Suggestion } from '../api/types/evidence.js';
import type { Joint, Rig } from '../api/types/rig.js';
import type { Subject } from './core.js';
import type { Editing } from './editing.js';
import { decodeImage, encodePng } from './files/images.js';
import { labelOf } from './files/load.js';
import type { Reel } from './files/reel.js';
import type { Footage, Source } from './messages.js';
import { suggestPrompts } from './prompts.js';
import type { FitOperations } from './protocol.js';
import type { Services, Session } from './session.js';
import type { Fit, PoorBone } from './stages.js';

export interface ReelOpener {
  openReel(footage: Footage): Promise<Reel>;
}

interface Opened {
  subject: Subject;
  session: Session;
  editing: Editing;
  pictures: Uint8Array[];
}

function suggest({ joints }: Rig, { parent, child, position }: PoorBone): Suggestion {
  const [from, to] = [parent, child].map((joint) => (joints[joint] as Joint).name) as [string, string];
  return {
    message: `The fit stays poor between "${from}" and "${to}". The body may bend there: add a joint.`,
    edit: { kind: 'add', parent: from, child: to, position, centre: true },
  };
}

export function fitOperations(
  { subject, session, editing, pictures }: Opened,
  services: Services & ReelOpener,
): FitOperations {
  const onShare = (share: number) => services.reach('fit', share);

  async function readFrames(sources: Source[], { stance }: Fit): Promise<Float32Array[]> {
    if (sources.length === 0) return [];
    const sentinels = subject.run('sentinels', { stance });
    const frames: Float32Array[] = [];
    for (const source of sources) {
      try {
        frames.push(subject.run('readFrame', { ...(await services.load(source)).readable, sentinels }));
      } catch (error) {
        throw blame(error, labelOf(source));
      }
    }
    return frames;
  }

  return {
    async picture(rig, size) {
      const textures: (Pixels | undefined)[] = [];
      const ids = subject.run('paints', {});
      for (const id of ids) textures[id] = await decodeImage(pictures[id] as Uint8Array);
      return {
        png: await encodePng(subject.run('picture', { ...bindingOf(rig), size, textures })),
        prompts: suggestPrompts(rig),
        warnings: ids.every((id) => textures[id])
          ? []
          : ['A texture cannot be read, so its parts are plain.'],
      };
    },
    async followVideo(rig, footage, without) {
      const video = await services.openReel(footage);
      try {
        const { poorBones, ...followed } = subject.run('followVideo', {
          ...bindingOf(rig),
          video,
          without,
          onShare,
        });
        return { ...followed, suggestions: poorBones.map((bone) => suggest(rig, bone)) };
      } catch (error) {
        throw blame(error, footage.name);
      }
    },
    async discover(evidence, settings) {
      const { clips, ...outcome } = await session.discover(settings, async (fit) => {
        const frames = await readFrames(evidence.frames, fit);
        const videos = await Promise.all(evidence.videos.map(services.openReel));
        return subject.run('discover', { ...settings, ...fit, frames, fps: evidence.fps, videos, onShare });
      });
      return { rig: editing.toRig(outcome, false), clips };
    },
  };
}
