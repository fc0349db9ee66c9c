import { type AnimationClip, BufferAttribute, Mesh, type Object3D, type Skeleton, SkinnedMesh } from 'three';
import { invalidArgument } from '../api/errors.js';
import type { MotionName, MotionOptions } from '../api/types/options.js';
import type { Clip, Pose, Rig } from '../api/types/rig.js';
import type { Character } from '../api/types/rigger.js';
import { Armature } from './armature.js';
import { cutGeometry } from './cut-geometry.js';
import { isMesh, isSkinned, type Part, stretchOf } from './surface.js';

/** An object that `rigObject` has rigged. */
export class RiggedObject {
  /** The object that was given, or the `SkinnedMesh` now in its place if it was itself a mesh. */
  readonly object: Object3D;
  readonly meshes: SkinnedMesh[];
  readonly #parts: (Part & { skinned: SkinnedMesh })[];
  readonly #oldSkeletons: { root: Object3D; parent: Object3D }[];
  readonly #stretch;
  /** Of the meshes as one, as Marrow was given them. */
  readonly #positions: ArrayLike<number>;
  #armature: Armature;
  #rig: Rig;
  #isRestored = false;

  constructor(
    given: Object3D,
    parts: Part[],
    positions: ArrayLike<number>,
    /** For IK, edits and retargeting. Its points are in the space of `armature`. */
    readonly character: Character,
    rig: Rig,
  ) {
    this.#stretch = stretchOf(given);
    this.#positions = positions;
    this.#oldSkeletons = oldSkeletonsIn(given, parts);
    this.#parts = parts.map((part) => ({ ...part, skinned: skinnedLike(part.mesh) }));
    this.meshes = this.#parts.map(({ skinned }) => skinned);
    this.object = this.#parts.find(({ mesh }) => mesh === given)?.skinned ?? given;
    for (const { root } of this.#oldSkeletons) root.removeFromParent();
    for (const { mesh, skinned } of this.#parts) replace(mesh, skinned);
    this.#rig = rig;
    this.#armature = this.#bind(rig);
  }

  get rig(): Rig {
    return this.#rig;
  }

  /** Its bones are in the order of `rig.joints`. */
  get skeleton(): Skeleton {
    return this.#armature.skeleton;
  }

  /** The group that holds the bones. Its space is that of the rig. */
  get armature(): Object3D {
    return this.#armature.root;
  }

  /** A built-in motion, for an `AnimationMixer` on `object`. */
  async motion(name: MotionName, options?: MotionOptions): Promise<AnimationClip> {
    return this.toAnimationClip(await this.character.motion(name, options));
  }

  /** Any clip that `character` made. */
  toAnimationClip(clip: Clip): AnimationClip {
    return this.#armature.clipOf(clip, this.object);
  }

  setPose(pose: Pose): void {
    this.#armature.setPose(pose);
  }

  /** Shows a rig that `character` returned after an edit. The bones are new, so a mixer must be too. */
  setRig(rig: Rig): void {
    if (this.#isRestored) throw invalidArgument('The object has been restored. Rig it again.');
    const vertexCount = this.character.vertexCount + (rig.meshChanges?.sources.length ?? 0);
    if (rig.positions || rig.skinIndices?.length !== 4 * vertexCount)
      throw invalidArgument('The rig must be of this object, with four influences and an unmoved mesh.');
    this.#armature.dispose();
    this.#armature = this.#bind(rig);
    this.#rig = rig;
  }

  /** Frees the character in the worker. The object stays rigged, and its clips still play. */
  dispose(): void {
    this.character.dispose();
  }

  /** Puts the original meshes and any old skeleton back, and frees all that rigging made. */
  restore(): void {
    if (this.#isRestored) return;
    this.#isRestored = true;
    this.dispose();
    this.#armature.dispose();
    for (const { mesh, skinned } of this.#parts) {
      replace(skinned, mesh);
      skinned.geometry.dispose();
    }
    for (const { root, parent } of this.#oldSkeletons) parent.add(root);
  }

  #bind({ joints, skinIndices, skinWeights, meshChanges }: Rig): Armature {
    const armature = new Armature(joints);
    armature.root.scale.divide(this.#stretch);
    this.object.add(armature.root);
    for (const part of this.#parts) {
      const { mesh, skinned, toModel, first, count } = part;
      // Otherwise the attributes that these replace would stay on the GPU.
      skinned.geometry.dispose();
      const cut = meshChanges && cutGeometry(part, meshChanges, this.#positions);
      if (cut || this.#rig.meshChanges) skinned.geometry = cut?.geometry ?? mesh.geometry.clone();
      const slots = 4 * (cut?.vertices.length ?? count);
      const slotOf = (at: number) => 4 * (cut?.vertices[at >> 2] ?? first + (at >> 2)) + (at & 3);
      const indices = new Uint16Array(slots).map((_, at) => skinIndices[slotOf(at)] as number);
      const weights = new Float32Array(slots).map((_, at) => skinWeights[slotOf(at)] as number);
      skinned.geometry.setAttribute('skinIndex', new BufferAttribute(indices, 4));
      skinned.geometry.setAttribute('skinWeight', new BufferAttribute(weights, 4));
      skinned.bind(armature.skeleton, toModel);
    }
    this.object.updateMatrixWorld(true);
    return armature;
  }
}

/** It has a geometry of its own, as meshes that share one need different weights. */
function skinnedLike(mesh: Mesh): SkinnedMesh {
  const { userData, morphTargetInfluences, customDepthMaterial, customDistanceMaterial } = mesh;
  const skinned = new SkinnedMesh();
  // `copy` would pass userData through JSON, which a host's may not survive.
  Mesh.prototype.copy.call(skinned, Object.create(mesh, { userData: { value: {} } }), false);
  return Object.assign(skinned, {
    uuid: mesh.uuid,
    geometry: mesh.geometry.clone(),
    userData,
    morphTargetInfluences,
    customDepthMaterial,
    customDistanceMaterial,
    onBeforeRender: mesh.onBeforeRender,
    onAfterRender: mesh.onAfterRender,
    // Three.js works out a skinned mesh's bounds once, and the next pose leaves them.
    frustumCulled: false,
  });
}

/** Keeps its place among its siblings, its transform and its children. */
function replace(old: Object3D, fresh: Object3D): void {
  const { parent } = old;
  fresh.position.copy(old.position);
  fresh.quaternion.copy(old.quaternion);
  fresh.scale.copy(old.scale);
  for (const child of [...old.children]) fresh.add(child);
  if (!parent) return;
  const place = parent.children.indexOf(old);
  parent.remove(old).add(fresh);
  parent.children.splice(place, 0, ...parent.children.splice(-1));
}

/** The roots of the skeletons that the new one makes useless. One that carries or moves another mesh stays. */
function oldSkeletonsIn(object: Object3D, parts: Part[]) {
  const bonesOf = (mesh: Object3D): Object3D[] => (isSkinned(mesh) && mesh.skeleton?.bones) || [];
  const rigged = new Set<Object3D>(parts.map(({ mesh }) => mesh));
  const old = new Set([...rigged].flatMap(bonesOf));
  const needed = new Set<Object3D>();
  const roots: { root: Object3D; parent: Object3D }[] = [];
  object.traverse((node) => {
    const { parent } = node;
    if (isMesh(node)) node.traverseAncestors((above) => needed.add(above));
    if (!rigged.has(node)) for (const bone of bonesOf(node)) needed.add(bone);
    if (node !== object && parent && old.has(node) && !old.has(parent)) roots.push({ root: node, parent });
  });
  return roots.filter(({ root }) => !needed.has(root));
}
