import type { Vector } from 'marrow-rig';
import { Quaternion, Vector3 } from 'three';
import type { Gesture, PoseEditing } from '../actions/pose-editing.ts';
import { shortName } from '../store/hierarchy.ts';
import type { Handle } from './handles.ts';
import type { Model } from './model.ts';
import type { Viewer } from './viewer.ts';

/** How far in front of the head the gaze's handle floats, in world space. */
const GAZE = 0.2;
/** These would crowd the hands and the head. Their joints still turn. */
const SMALL_PARTS = ['finger', 'toe', 'ear'];

/** The point that the head faces. The world's front is +Z. */
function gazeOf(model: Model, head: number): Vector3 {
  const bind = model.root.quaternion
    .clone()
    .multiply(new Quaternion(...(model.rig.joints[head]?.rotation ?? [])));
  const rotation = model.bones[head]?.getWorldQuaternion(new Quaternion()).multiply(bind.invert());
  return new Vector3(0, 0, GAZE).applyQuaternion(rotation ?? new Quaternion()).add(model.positionOf(head));
}

/** What IK drags: the hips, the head, the end of each limb, its knee or elbow, and the gaze. */
export function poseHandles({ model, editor, screen }: Viewer, poseEditing: PoseEditing): Handle[] {
  if (!model) return [];
  const { joints, limbs, trunk } = model.rig;
  const nameOf = (joint: number) => joints[joint]?.name ?? '';

  const dragging = (position: () => Vector3, begin: () => Gesture<Vector>) =>
    ({
      position,
      start() {
        const [from, gesture] = [position(), begin()];
        return { move: (shift) => gesture(model.fromWorld(screen.shifted(from, shift))) };
      },
    }) satisfies Partial<Handle>;
  const onJoint = (joint: number, verb: string, begin: () => Gesture<Vector>) => ({
    label: `${verb} ${shortName(nameOf(joint))}`,
    onTap: () => editor.set({ selected: joint }),
    ...dragging(() => model.positionOf(joint), begin),
  });

  const large = limbs.filter(({ kind }) => !SMALL_PARTS.includes(kind));
  const ends = [...new Set([trunk.hips, trunk.head, ...large.map(({ end }) => end)])].filter(
    (end) => end >= 0,
  );
  const bends = large.flatMap((limb): Handle[] => {
    const aim = () => poseEditing.aimPole(nameOf(limb.end), model.fromWorld(model.positionOf(limb.end)));
    return limb.middle < 0 ? [] : [{ look: 'bend', ...onJoint(limb.middle, 'Aim', aim) }];
  });
  const gaze: Handle = {
    label: 'Look at',
    look: 'gaze',
    ...dragging(
      () => gazeOf(model, trunk.head),
      () => poseEditing.look(),
    ),
  };
  return [
    ...bends,
    ...(trunk.head >= 0 ? [gaze] : []),
    ...ends.map(
      (end): Handle => ({ look: 'end', ...onJoint(end, 'Reach with', () => poseEditing.reach(nameOf(end))) }),
    ),
  ];
}
