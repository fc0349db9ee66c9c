/** Turns Marrow's plain data into Babylon's. The scene must be right-handed, as glTF and Marrow are. */
import { Animation } from '@babylonjs/core/Animations/animation.js';
import { Bone } from '@babylonjs/core/Bones/bone.js';
import { Skeleton } from '@babylonjs/core/Bones/skeleton.js';
import { VertexBuffer } from '@babylonjs/core/Buffers/buffer.js';
import { Matrix, Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Clip, Rig } from 'marrow-rig';

export function applyRig(mesh: Mesh, { joints, skinIndices, skinWeights }: Rig): Skeleton {
  const skeleton = new Skeleton('rig', 'rig', mesh.getScene());
  const worlds = joints.map(({ position, rotation }) =>
    Matrix.Compose(Vector3.One(), Quaternion.FromArray(rotation), Vector3.FromArray(position)),
  );
  for (const [index, { name, parent }] of joints.entries()) {
    const local = worlds[index]?.multiply(Matrix.Invert(worlds[parent] ?? Matrix.Identity()));
    new Bone(name, skeleton, skeleton.bones[parent], local);
  }
  // The weights are in the order of the vertices that Marrow was given.
  mesh.setVerticesData(VertexBuffer.MatricesIndicesKind, Float32Array.from(skinIndices), false, 4);
  mesh.setVerticesData(VertexBuffer.MatricesWeightsKind, skinWeights, false, 4);
  mesh.skeleton = skeleton;
  return skeleton;
}

/** Keys the bones at one frame a second, so that a frame is a time. */
export function applyClip({ bones }: Skeleton, { name, times, rotations, offsets }: Clip): void {
  for (const bone of bones) {
    const track = rotations[bone.name];
    const shifts = bone.getParent() ? undefined : offsets;
    const keys = Array.from(times, (frame, key) => {
      const rotation = track ? Quaternion.FromArray(track, 4 * key) : Quaternion.Identity();
      const shift = shifts ? Vector3.FromArray(shifts, 3 * key) : Vector3.Zero();
      const value = Matrix.Compose(
        Vector3.One(),
        bone.rotationQuaternion.multiply(rotation),
        bone.position.add(shift),
      );
      return { frame, value };
    });
    const animation = new Animation(name, '_matrix', 1, Animation.ANIMATIONTYPE_MATRIX);
    animation.setKeys(keys);
    bone.animations = [animation];
  }
}
