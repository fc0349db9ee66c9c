import { type Pose, poseAt, type Rig } from 'marrow-rig';
import { draftOf, type EditorState } from './editor.ts';
import type { Motion, Work } from './work.ts';

/** A joint's name in a changed skeleton. */
export type Renaming = (name: string) => string;

function rekeyed<Value>(record: Record<string, Value>, rename: Renaming): Record<string, Value> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [rename(name), value]));
}

/** Only what the user can set on this rig: no joint that is gone or unrotated, and nothing that is driven. */
export function editablePart(
  { rotations, offset, shapes = {} }: Pose,
  { joints, twists, correctives }: Rig,
): Pose {
  const driven = new Set(twists.map(({ joint }) => joint));
  const free = new Set(joints.filter((_, index) => !driven.has(index)).map(({ name }) => name));
  const rotated = Object.entries(rotations).filter(
    ([name, [x, y, z]]) => free.has(name) && Math.hypot(x, y, z) > 1e-5,
  );
  const own = Object.entries(shapes).filter(([shape]) => !correctives.some(({ name }) => name === shape));
  return {
    rotations: Object.fromEntries(rotated),
    ...(offset?.some((shift) => shift !== 0) && { offset }),
    ...(own.length > 0 && { shapes: Object.fromEntries(own) }),
  };
}

/** The clip at the playhead. The shapes that it leaves alone are as the user set them. */
export function clipFrame({ source, clip, time, pose }: EditorState): Pose | undefined {
  const frame = source === 'clip' && clip && poseAt(clip, time);
  return frame ? { ...frame, shapes: { ...pose.shapes, ...frame.shapes } } : undefined;
}

/** What an edit, a key or a download of the pose starts from. */
export function displayedPose(state: EditorState): Pose {
  const isOnDraft = state.mode === 'pose' && state.source === 'clip';
  const key = isOnDraft && draftOf(state)?.keys.find(({ time }) => time === state.time);
  return key ? key.pose : editablePart(clipFrame(state) ?? state.pose, state.rig);
}

/** The pose and the motions, as they apply to a changed skeleton. */
export function remapToRig({ pose, motions }: Work, rig: Rig, rename: Renaming = (name) => name) {
  const carry = (each: Pose) => editablePart({ ...each, rotations: rekeyed(each.rotations, rename) }, rig);
  const carryMotion = (motion: Motion): Motion => {
    if (motion.kind === 'keyed')
      return { ...motion, keys: motion.keys.map(({ time, pose }) => ({ time, pose: carry(pose) })) };
    if (motion.kind !== 'stored') return motion;
    return { ...motion, clip: { ...motion.clip, rotations: rekeyed(motion.clip.rotations, rename) } };
  };
  return { rig, pose: carry(pose), motions: motions.map(carryMotion) };
}
