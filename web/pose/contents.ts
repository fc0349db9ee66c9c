/** Checks what a caller wants in an exported file, and copies it. */
import { invalidArgument, messageOf } from '../errors.js';
import { copyClips } from '../motion/clips.js';
import { copyPose } from './checks.js';
import type { Contents } from './protocol.js';
import type { ExportOptions } from './types.js';

export function copyContents({ clips, pose, notes }: ExportOptions): Contents {
  return {
    clips: clips === undefined ? undefined : copyClips(clips),
    pose: pose === undefined ? undefined : copyPose(pose),
    notes: textOf(notes),
  };
}

function textOf(notes: unknown): string | undefined {
  try {
    return JSON.stringify(notes);
  } catch (error) {
    throw invalidArgument(`notes must be a JSON value (${messageOf(error)}).`);
  }
}
