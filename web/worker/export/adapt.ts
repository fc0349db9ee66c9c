/** Reshapes a copy of a rig for a destination, with its clips and pose. */

import { bindingOf } from '../../api/binding.js';
import { defaultsFor, type OutputSettings } from '../../api/settings.js';
import type { Clip, Pose, Quaternion, Rig, Vector } from '../../api/types/rig.js';
import type { Subject } from '../core.js';
import type { Editing } from '../editing.js';
import type { Contents } from '../messages.js';
import { UPRIGHT } from '../session.js';
import { FOREIGN_SKELETON, finishFor, isRescaled, sizeWarnings } from './finish.js';

const mapValues = <From, To>(record: Record<string, From>, map: (value: From) => To) =>
  Object.fromEntries(Object.entries(record).map(([name, value]) => [name, map(value)]));

const toKey = ({ rotations, offset = [0, 0, 0] }: Pose): Clip => ({
  name: 'pose',
  times: Float32Array.of(0),
  rotations: mapValues(rotations, (turn) => Float32Array.from(turn)),
  offsets: Float32Array.from(offset),
  loops: false,
});

const fromKey = ({ rotations, offsets }: Clip): Pose => ({
  rotations: mapValues(rotations, (turn) => [...turn] as Quaternion),
  offset: [...(offsets ?? [0, 0, 0])] as Vector,
});

export function adapt(
  subject: Subject,
  editing: Editing,
  { rig, contents, output }: { rig: Rig; contents: Contents; output: OutputSettings },
): { rig: Rig; contents: Contents; warnings: string[] } {
  const { own, wasOwn, resumed, move, armature } = rig.basis;
  const finish = finishFor({ ...defaultsFor(output.for, output.format), ...output }, armature !== undefined);
  if (!output.for) finish.names = undefined;
  if (isRescaled(rig.basis)) finish.lifeSize = false;
  const humanoid = rig.report.body === 'humanoid';
  const given = contents.clips ?? (own || resumed ? subject.run('saved', { own: true })?.clips : undefined);
  const { clips, isStandard, flaws, ...skin } = subject.run('adapt', {
    ...bindingOf(rig),
    ...finish,
    humanoid,
    flaws: rig.flaws,
    clips: [toKey(contents.pose ?? { rotations: {} }), ...(given ?? [])],
  });
  const { joints } = subject.run('adopt', skin);
  const { move: moved, ...plain } = skin;
  const adapted: Rig = {
    ...rig,
    ...plain,
    ...subject.run('bodyParts', { joints, stance: UPRIGHT }),
    joints,
    flaws,
    // The weights hold them, and their points lie on the mesh as it was.
    touches: [],
    report: { ...rig.report, joints: joints.length },
    basis: {
      ...rig.basis,
      own: false,
      wasOwn: own || wasOwn,
      move: moved && { ...moved, before: move },
      stance: UPRIGHT,
    },
  };
  const [key, ...others] = clips as [Clip, ...Clip[]];
  return {
    rig: editing.setCorrectives(adapted, rig.correctives.length > 0),
    contents: {
      ...contents,
      clips: given && others,
      pose: contents.pose && { ...contents.pose, ...fromKey(key) },
    },
    warnings: [
      ...sizeWarnings(finish, skin),
      ...(humanoid && output.for && !isStandard ? [FOREIGN_SKELETON] : []),
    ],
  };
}
