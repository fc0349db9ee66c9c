import { Bone, type Object3D, Skeleton, type SkinnedMesh, Uint16BufferAttribute } from 'three';
import { isSplats } from './splat-loader.ts';

/**
 * The bones in the order of `rig.joints`, which is the skin's order with parents moved first. A kept
 * skeleton may list a child before its parent: its meshes are then renumbered to match.
 */
export function orderBones(meshes: SkinnedMesh[]): Bone[] {
  const skeleton = meshes[0]?.skeleton;
  if (!skeleton) return [];
  const inSkin = new Set<Object3D>(skeleton.bones);
  const lineage = (node: Object3D | null): Bone[] =>
    node ? [...lineage(node.parent), ...(node instanceof Bone && inSkin.has(node) ? [node] : [])] : [];
  const bones = [...new Set(skeleton.bones.flatMap(lineage))];
  const joints = skeleton.bones.map((bone) => bones.indexOf(bone));
  if (joints.every((joint, slot) => joint === slot)) return bones;

  const inverses = bones.flatMap((bone) => skeleton.boneInverses[skeleton.bones.indexOf(bone)] ?? []);
  const renumbered = new Skeleton(bones, inverses);
  for (const mesh of meshes) mesh.skeleton = renumbered;
  for (const { cloud } of meshes.filter(isSplats))
    cloud.joints.set(cloud.joints.map((slot) => joints[slot] ?? 0));
  for (const geometry of new Set(meshes.flatMap((mesh) => (isSplats(mesh) ? [] : mesh.geometry)))) {
    const slots = geometry.getAttribute('skinIndex');
    const indices = new Uint16Array(4 * slots.count).map(
      (_, at) => joints[slots.getComponent(at >> 2, at & 3)] ?? 0,
    );
    geometry.setAttribute('skinIndex', new Uint16BufferAttribute(indices, 4));
  }
  return bones;
}
