import { type Frame, findScenery, type Rig, type Vector, type Weights } from 'marrow-rig';
import type { SkinnedSplats } from 'marrow-rig/splats';
import {
  Bone,
  Group,
  Light,
  Line,
  type Material,
  Matrix4,
  Mesh,
  type Object3D,
  Points,
  Quaternion,
  Skeleton,
  SkinnedMesh,
  Sphere,
  Texture,
  Vector3,
} from 'three';
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js';
import { entryOf, IDENTITY } from '../store/frames.ts';
import { applyClayMaterial } from './clay.ts';
import { orderBones } from './joint-order.ts';
import { haveSameMesh } from './same-mesh.ts';
import { isSplats } from './splat-loader.ts';
import { isNumbered, numbersOf, writeSelection, writeWeights } from './vertex-data.ts';

/** A loaded GLB. Its root's own space is the model space of the rig. */
export class Model {
  readonly root = new Group();
  readonly meshes: SkinnedMesh[];
  readonly splats: SkinnedSplats[] = [];
  /** The joint that holds a floor or a base, or -1. */
  scenery = -1;
  /** In the order of the rig's joints. Three.js rewrites node names, so they identify nothing. */
  bones: Bone[];
  /** From the space of the vertices to model space. They differ under some files' own skeletons. */
  readonly fromVertexSpace = new Matrix4();
  #bind: { rotation: Quaternion; position: Vector3; scale: number }[] = [];
  /** Holds the bones that an edit has put in place of the file's. */
  readonly #edited = new Group();
  /** Whether the file has a mesh that hangs from a bone, and so has no weights to update. */
  readonly #hasRiders: boolean;
  readonly #materials = new Map<SkinnedMesh, Material>();
  readonly #morphs: { name: string; weights: number[]; slot: number; defaultWeight: number }[] = [];

  constructor(
    { scene, parser }: GLTF,
    public rig: Rig,
  ) {
    scene.traverse((object) => {
      // The file's own lights were set for its own scale.
      if (object instanceof Light) object.intensity = 0;
      if (!(object instanceof SkinnedMesh) || object.userData.isBystander) return;
      object.castShadow = true;
      // Otherwise Three.js skins every vertex on the CPU for bounds that the next pose makes wrong.
      object.frustumCulled = false;
      object.boundingSphere = new Sphere();
      if (isSplats(object)) this.splats.push(object);
      else this.#materials.set(object, object.material);
      this.#findMorphs(object);
    });
    this.meshes = [...this.#materials.keys()];
    applyClayMaterial(this.meshes, (material) => parser.associations.get(material)?.materials === undefined);
    this.bones = orderBones([...this.meshes, ...this.splats]);
    this.#hasRiders = this.bones.some((bone) => bone.getObjectByProperty('isMesh', true));
    this.root.add(scene, this.#edited).updateMatrixWorld();
    this.#enterBindPose();
    this.#noteBindPose();
  }

  /** Whether `setRig` can show it. */
  takes(rig: Rig): boolean {
    return this.splats.length === 0 && !this.#hasRiders && haveSameMesh(this.rig, rig);
  }

  /** Replaces the bones and the weights, and leaves the model in its bind pose. */
  setRig(rig: Rig): void {
    const worlds = rig.joints.map(({ position, rotation }) =>
      new Matrix4()
        .makeRotationFromQuaternion(new Quaternion(...rotation).normalize())
        .setPosition(...position),
    );
    this.rig = rig;
    this.bones = [];
    this.#edited.clear();
    for (const [index, { parent }] of rig.joints.entries()) {
      const bone = new Bone();
      bone.applyMatrix4(
        (worlds[parent]?.clone().invert() ?? new Matrix4()).multiply(worlds[index] as Matrix4),
      );
      (this.bones[parent] ?? this.#edited).add(bone);
      this.bones.push(bone);
    }
    const skeleton = new Skeleton(
      this.bones,
      worlds.map((world) => world.invert().multiply(this.fromVertexSpace)),
    );
    for (const mesh of this.meshes.filter(({ geometry }) => isNumbered(geometry))) {
      mesh.skeleton.dispose();
      mesh.skeleton = skeleton;
    }
    this.setWeights(rig);
    this.root.updateMatrixWorld();
    this.#noteBindPose();
  }

  /** On splats, only their colours follow. */
  setWeights(weights: Weights): void {
    for (const geometry of this.#numbered) writeWeights(geometry, weights);
    for (const { cloud } of this.splats.filter(
      ({ cloud }) => cloud.weights.length === weights.skinWeights.length,
    )) {
      cloud.joints.set(weights.skinIndices);
      cloud.weights.set(weights.skinWeights);
    }
  }

  setSelection(vertices: Uint32Array): void {
    const selection = new Set(vertices);
    for (const geometry of this.#numbered) writeSelection(geometry, selection);
  }

  /** `test` is given each where it is drawn, in world space. */
  verticesWhere(test: (point: Vector3) => boolean): Uint32Array {
    const [found, point] = [new Set<number>(), new Vector3()];
    for (const mesh of this.meshes.filter(({ geometry }) => isNumbered(geometry))) {
      const numbers = numbersOf(mesh.geometry);
      for (let row = 0; row < numbers.count; row++) {
        if (test(mesh.getVertexPosition(row, point).applyMatrix4(mesh.matrixWorld)))
          found.add(numbers.getX(row));
      }
    }
    return Uint32Array.from(found);
  }

  setFrame({ rotations, offset = [0, 0, 0], shapes, shifts }: Frame): void {
    const rotation = new Quaternion();
    for (const [index, { name, parent }] of this.rig.joints.entries()) {
      const [bone, bind] = [this.bones[index], this.#bind[index]];
      if (!bone || !bind) continue;
      bone.quaternion.multiplyQuaternions(
        bind.rotation,
        rotation.fromArray(entryOf(rotations, name) ?? IDENTITY),
      );
      bone.position.copy(bind.position);
      if (!bone.parent) continue;
      if (parent < 0 && index !== this.scenery) bone.position.add(this.#shiftIn(bone.parent, offset));
      const shift = entryOf(shifts, name);
      if (shift)
        bone.position.add(new Vector3(...shift).applyQuaternion(bind.rotation).divideScalar(bind.scale));
    }
    for (const { name, weights, slot, defaultWeight } of this.#morphs)
      weights[slot] = entryOf(shapes, name) ?? defaultWeight;
    this.root.updateMatrixWorld();
  }

  /** Where a joint is drawn, in world space. */
  positionOf(joint: number): Vector3 {
    return this.bones[joint]?.getWorldPosition(new Vector3()) ?? new Vector3();
  }

  toWorld(point: Vector): Vector3 {
    return this.root.localToWorld(new Vector3(...point));
  }

  fromWorld(point: Vector3): Vector {
    return this.root.worldToLocal(point.clone()).toArray();
  }

  /** Without `paint`, the file's own materials. */
  paintWith(paint: ((mesh: SkinnedMesh) => Material) | undefined): void {
    for (const [mesh, own] of this.#materials) mesh.material = paint?.(mesh) ?? own;
  }

  /** The materials stay when another export of the same character shares them. */
  dispose(materials: 'dispose' | 'keep'): void {
    this.paintWith(undefined);
    this.root.removeFromParent();
    for (const splats of this.splats) splats.dispose();
    this.root.traverse((object) => {
      if (object instanceof SkinnedMesh) object.skeleton.dispose();
      if (!(object instanceof Mesh || object instanceof Line || object instanceof Points)) return;
      object.geometry.dispose();
      if (materials === 'keep') return;
      for (const value of Object.values(object.material)) if (value instanceof Texture) value.dispose();
      object.material.dispose();
    });
  }

  get #numbered() {
    return this.meshes.map(({ geometry }) => geometry).filter(isNumbered);
  }

  #noteBindPose(): void {
    const { y: rootScale } = this.root.scale;
    this.scenery = findScenery(this.rig.joints);
    this.#bind = this.bones.map((bone) => ({
      rotation: bone.quaternion.clone(),
      position: bone.position.clone(),
      scale: (bone.parent?.getWorldScale(new Vector3()).y ?? 1) / rootScale,
    }));
  }

  #findMorphs({ userData, morphTargetInfluences: weights = [] }: SkinnedMesh): void {
    for (const [slot, defaultWeight] of weights.entries())
      this.#morphs.push({
        name: userData.targetNames?.[slot] || `shape${slot}`,
        weights,
        slot,
        defaultWeight,
      });
  }

  /** A file's own skeleton may be stored away from its bind pose, which is where rotations are measured from. */
  #enterBindPose(): void {
    const inverses = (this.meshes[0] ?? this.splats[0])?.skeleton.boneInverses ?? [];
    const [root, rootInverse] = [this.bones[0], inverses[0]];
    if (!root || !rootInverse) return;
    this.fromVertexSpace.multiplyMatrices(root.matrixWorld, rootInverse);
    for (const [index, bone] of this.bones.entries()) {
      const world = this.fromVertexSpace.clone().multiply(inverses[index]?.clone().invert() ?? rootInverse);
      const local = world.premultiply(bone.parent?.matrixWorld.clone().invert() ?? new Matrix4());
      const isThere = local.elements.every(
        (value, at) => Math.abs(value - (bone.matrix.elements[at] ?? 0)) < 1e-3,
      );
      if (isThere) continue;
      local.decompose(bone.position, bone.quaternion, bone.scale);
      bone.updateMatrixWorld();
    }
  }

  /** A shift in model space, as a child of `node` sees it. */
  #shiftIn(node: Object3D, shift: Vector): Vector3 {
    return node.worldToLocal(this.toWorld(shift)).sub(node.worldToLocal(this.toWorld([0, 0, 0])));
  }
}
