/** Checks what a caller wants in an exported file, and copies it. */

import { copyClips } from '../api/checks/clips.js';
import { copyPose } from '../api/checks/editing.js';
import { invalidArgument, messageOf } from '../api/errors.js';
import type { ExportOptions } from '../api/types/options.js';
import type { Contents } from '../core/marrow.js';

export function copyContents({ clips, pose, notes, numbered }: ExportOptions): Contents {
  return {
    clips: clips === undefined ? undefined : copyClips(clips),
    pose: pose === undefined ? undefined : copyPose(pose),
    notes: textOf(notes),
    numbered,
  };
}

function textOf(notes: unknown): string | undefined {
  try {
    return JSON.stringify(notes);
  } catch (error) {
    throw invalidArgument(`notes must be a JSON value (${messageOf(error)}).`);
  }
}
