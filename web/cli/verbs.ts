/** What each verb makes of one file. */

import type { Video } from '../api/types/calls.js';
import type { Picture } from '../api/types/evidence.js';
import type { AnimatedFile } from '../api/types/motion.js';
import type { CallOptions } from '../api/types/options.js';
import type { Clip, Report } from '../api/types/rig.js';
import type { Rigger } from '../api/types/rigger.js';
import type { Batch } from './arguments.js';

interface Clips {
  clips: { name: string; seconds: number; keys: number }[];
}

export type VerbReport =
  | Report
  | (Report & Clips)
  | (Pick<AnimatedFile, 'unmapped' | 'warnings' | 'notices' | 'seconds'> & Clips)
  | Omit<Picture, 'png'>;

const listClips = (clips: Clip[]) =>
  clips.map(({ name, times }) => ({
    name,
    seconds: Math.round(1000 * (times.at(-1) ?? 0)) / 1000,
    keys: times.length,
  }));

export async function convert(
  rigger: Rigger,
  batch: Batch,
  file: string,
  { videos, onProgress }: { videos: Video[] } & CallOptions,
): Promise<{ bytes: Uint8Array; report: VerbReport }> {
  if (batch.verb === 'picture') {
    const { png, ...report } = await rigger.picture(file, batch.options);
    return { bytes: png, report };
  }
  const options = { ...batch.options, onProgress };
  if (batch.verb === 'discover') {
    const { bytes, rig, clips } = await rigger.discover(file, { ...options, videos });
    return { bytes, report: { ...rig.report, clips: listClips(clips) } };
  }
  if (batch.verb === 'animate') {
    const { bytes, clips, unmapped, warnings, notices, seconds } = await rigger.animate(file, {
      ...options,
      video: videos[0],
    });
    return { bytes, report: { clips: listClips(clips), unmapped, warnings, notices, seconds } };
  }
  const { bytes, rig } = await rigger[batch.verb](file, options);
  return { bytes, report: rig.report };
}
