import type { CallOptions, Character, Rig } from 'marrow-rig';
import { editablePart } from '../store/poses.ts';
import { isFilesOwn, type Motion, type Work } from '../store/work.ts';

/**
 * What each carried pose or clip was first made as, and on which rig. It is always carried from there, so
 * that a trip through a skeleton with fewer joints loses nothing.
 */
const originals = new WeakMap<object, { made: object; rig: Rig }>();

/** The pose, the keys and the finished clips, as they move the mesh alike on the character's new `rig`. */
export async function carryToRig(character: Character, work: Work, rig: Rig, { signal }: CallOptions) {
  async function carry<Made extends object>(shown: Made, move: (made: Made, from: Rig) => Promise<Made>) {
    const original = originals.get(shown) ?? { made: shown, rig: work.rig };
    const carried = await move(original.made as Made, original.rig);
    originals.set(carried, original);
    return carried;
  }
  const carryPoses = async (poses: Work['pose'][], from: Rig) =>
    (await character.carry(from, { poses }, { signal })).poses.map((pose) => editablePart(pose, rig));

  async function carryMotion(motion: Motion): Promise<Motion> {
    if (motion.kind === 'keyed') {
      const keys = await carry(motion.keys, async (keys, from) => {
        const poses = await carryPoses(
          keys.map(({ pose }) => pose),
          from,
        );
        return keys.map((key, index) => ({ ...key, pose: poses[index] ?? key.pose }));
      });
      return { ...motion, keys };
    }
    // Another program's clips are read from its file again.
    if (motion.kind !== 'stored' || (isFilesOwn(motion) && !character.hasSavedWork)) return motion;
    const clip = await carry(motion.clip, async (clip, from) => {
      const { clips } = await character.carry(from, { clips: [clip] }, { signal });
      return { ...(clips[0] ?? clip), times: clip.times };
    });
    return { ...motion, clip };
  }

  const motions: Motion[] = [];
  for (const motion of work.motions) motions.push(await carryMotion(motion));
  // A body that nobody has posed shows its new rest pose.
  const isPosed = Object.keys(work.pose.rotations).length > 0 || work.pose.offset !== undefined;
  const pose = isPosed
    ? await carry(work.pose, async (pose, from) => (await carryPoses([pose], from))[0] ?? pose)
    : work.pose;
  return { rig, pose, motions };
}
