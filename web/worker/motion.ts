import { blame } from '../api/errors.js';
import type { Subject } from './core.js';
import type { ClipFile } from './files/clip.js';
import { labelOf } from './files/load.js';
import type { Source } from './messages.js';
import type { MotionOperations } from './protocol.js';
import type { Services } from './session.js';

export interface ClipLoader {
  loadClip(source: Source): Promise<ClipFile>;
}

export function motionOperations(subject: Subject, services: Services & ClipLoader): MotionOperations {
  return {
    async retarget(binding, source, settings) {
      try {
        const file = await services.loadClip(source);
        const { clips, unmapped } = subject.run('retarget', { ...binding, ...settings, file });
        const warnings =
          unmapped.length > 0 ? [`These bones of the clip drive no joint: ${unmapped.join(', ')}.`] : [];
        return { clips, unmapped, warnings };
      } catch (error) {
        throw blame(error, labelOf(source));
      }
    },
  };
}
