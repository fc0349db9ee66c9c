import type { Vector } from 'marrow-rig';
import { Quaternion, Vector3 } from 'three';
import { shortName } from '../state/hierarchy.ts';
import type { Gesture, Posing } from '../state/posing.ts';
import type { Handle } from './handles.ts';
import type { Model } from './model.ts';
import type { Viewer } from './viewer.ts';

/** How far in front of the head the gaze's handle floats, in the studio. */
const GAZE = 0.2;
/** These would crowd the hands and the head. Their joints still turn. */
const SMALL_PARTS = ['finger', 'toe', 'ear'];

/** The point that the head faces. The studio's front is +Z. */
function gazeOf(model: Model, head: number): Vector3 {
  const bind = model.root.quaternion
    .clone()
    .multiply(new Quaternion(...(model.rig.joints[head]?.rotation ?? [])));
  const turn = model.bones[head]?.getWorldQuaternion(new Quaternion()).multiply(bind.invert());
  return new Vector3(0, 0, GAZE).applyQuaternion(turn ?? new Quaternion()).add(model.placeOf(head));
}

/** What IK drags: the hips, the head, the end of each limb, its knee or elbow, and the gaze. */
export function poseHandles({ model, editor, screen }: Viewer, posing: Posing): Handle[] {
  if (!model) return [];
  const { joints, limbs, trunk } = model.rig;
  const nameOf = (joint: number) => joints[joint]?.name ?? '';

  const dragging = (place: () => Vector3, begin: () => Gesture<Vector>) =>
    ({
      place,
      start() {
        const [from, gesture] = [place(), begin()];
        return { move: (shift) => gesture(model.fromStudio(screen.shifted(from, shift))) };
      },
    }) satisfies Partial<Handle>;
  const onJoint = (joint: number, verb: string, begin: () => Gesture<Vector>) => ({
    label: `${verb} ${shortName(nameOf(joint))}`,
    onTap: () => editor.set({ selected: joint }),
    ...dragging(() => model.placeOf(joint), begin),
  });

  const large = limbs.filter(({ kind }) => !SMALL_PARTS.includes(kind));
  const ends = [...new Set([trunk.hips, trunk.head, ...large.map(({ end }) => end)])].filter(
    (end) => end >= 0,
  );
  const bends = large.flatMap((limb): Handle[] => {
    const aim = () => posing.aimBend(nameOf(limb.end), model.fromStudio(model.placeOf(limb.end)));
    return limb.middle < 0 ? [] : [{ look: 'bend', ...onJoint(limb.middle, 'Aim', aim) }];
  });
  const gaze: Handle = {
    label: 'Look at',
    look: 'gaze',
    ...dragging(
      () => gazeOf(model, trunk.head),
      () => posing.look(),
    ),
  };
  return [
    ...bends,
    ...(trunk.head >= 0 ? [gaze] : []),
    ...ends.map(
      (end): Handle => ({ look: 'end', ...onJoint(end, 'Reach with', () => posing.reach(nameOf(end))) }),
    ),
  ];
}
