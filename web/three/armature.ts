import {
  AnimationClip,
  Bone,
  Group,
  type KeyframeTrack,
  Matrix4,
  type Object3D,
  PropertyBinding,
  Quaternion,
  QuaternionKeyframeTrack,
  Skeleton,
  Vector3,
  VectorKeyframeTrack,
} from 'three';
import type { Clip, Joint, Pose } from '../api/types/rig.js';

interface Bound {
  name: string;
  bone: Bone;
  isRoot: boolean;
  /** In the bind pose, against its parent. */
  rotation: Quaternion;
  position: Vector3;
}

const own = <Value>(record: Record<string, Value>, name: string) =>
  Object.hasOwn(record, name) ? record[name] : undefined;

/** A rig's joints as bones. The space of `root` is model space. */
export class Armature {
  readonly root = Object.assign(new Group(), { name: 'Armature' });
  readonly skeleton: Skeleton;
  readonly #bound: Bound[] = [];

  constructor(joints: readonly Joint[]) {
    const inverses: Matrix4[] = [];
    for (const { name, parent, position, rotation } of joints) {
      const world = new Matrix4()
        .makeRotationFromQuaternion(new Quaternion(...rotation))
        .setPosition(...position);
      const bone = new Bone();
      // As GLTFLoader and FBXLoader name them, so that the clips which they load find these bones.
      bone.name = PropertyBinding.sanitizeNodeName(name);
      bone.applyMatrix4(world.clone().premultiply(inverses[parent] ?? new Matrix4()));
      (this.#bound[parent]?.bone ?? this.root).add(bone);
      inverses.push(world.invert());
      this.#bound.push({
        name,
        bone,
        isRoot: parent < 0,
        rotation: bone.quaternion.clone(),
        position: bone.position.clone(),
      });
    }
    this.skeleton = new Skeleton(
      this.#bound.map(({ bone }) => bone),
      inverses,
    );
  }

  setPose({ rotations, offset = [0, 0, 0] }: Pose): void {
    for (const { name, bone, isRoot, rotation, position } of this.#bound) {
      bone.quaternion.multiplyQuaternions(rotation, new Quaternion(...(own(rotations, name) ?? [])));
      bone.position.copy(position);
      if (isRoot) bone.position.add(new Vector3(...offset));
    }
  }

  /** For a mixer on `object`. */
  clipOf({ name, times, rotations, offsets }: Clip, object: Object3D): AnimationClip {
    const tracks: KeyframeTrack[] = [];
    const key = new Quaternion();
    for (const { name, bone, isRoot, rotation, position } of this.#bound) {
      // Another node of that name would take the track.
      const target =
        bone.name && PropertyBinding.findNode(object, bone.name) === bone ? bone.name : bone.uuid;
      const track = own(rotations, name)?.slice();
      if (track) {
        for (let at = 0; at < track.length; at += 4)
          key.fromArray(track, at).premultiply(rotation).toArray(track, at);
        tracks.push(new QuaternionKeyframeTrack(`${target}.quaternion`, times.slice(), track));
      }
      const positions = isRoot && offsets?.map((shift, at) => shift + position.getComponent(at % 3));
      if (positions) tracks.push(new VectorKeyframeTrack(`${target}.position`, times.slice(), positions));
    }
    return new AnimationClip(name, times.at(-1), tracks);
  }

  dispose(): void {
    this.root.removeFromParent();
    this.skeleton.dispose();
  }
}
