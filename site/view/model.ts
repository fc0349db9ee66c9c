import type { Rig } from 'marrow-rig';
import {
  type Bone,
  Euler,
  Group,
  Light,
  Line,
  type Material,
  MathUtils,
  Mesh,
  Points,
  Quaternion,
  SkinnedMesh,
  Sphere,
  Texture,
  type Vector3,
} from 'three';
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js';
import { type Angles, type EditorState, UNTURNED } from '../editor.ts';
import { dressBareMeshes } from './clay.ts';
import { orderBones } from './joint-order.ts';
import { standOnFloor } from './placement.ts';
import type { WeightPaint } from './weight-paint.ts';

/** A loaded GLB, standing in the studio. */
export class Model {
  readonly root = new Group();
  /** In the order of the rig's joints. Three.js rewrites node names, so they identify nothing. */
  readonly bones: Bone[];
  /** Points on the surface, in the studio's space and the bind pose. */
  readonly outline: Vector3[];
  readonly #bind: Quaternion[];
  readonly #materials = new Map<SkinnedMesh, Material>();

  constructor({ scene, parser }: GLTF, { report }: Rig) {
    scene.traverse((object) => {
      // The file's own lights were set for its own scale.
      if (object instanceof Light) object.intensity = 0;
      if (!(object instanceof SkinnedMesh)) return;
      object.castShadow = true;
      // Otherwise Three.js skins every vertex on the CPU for bounds that the next pose makes wrong.
      object.frustumCulled = false;
      object.boundingSphere = new Sphere();
      this.#materials.set(object, object.material);
    });
    const meshes = [...this.#materials.keys()];
    dressBareMeshes(meshes, (material) => parser.associations.get(material)?.materials === undefined);
    this.bones = orderBones(meshes);
    this.#bind = this.bones.map((bone) => bone.quaternion.clone());
    this.outline = standOnFloor(this.root.add(scene), meshes, report);
  }

  setPose(pose: EditorState['pose']): void {
    for (const [joint, bind] of this.#bind.entries()) {
      const [x, y, z] = (pose.get(joint) ?? UNTURNED).map(MathUtils.degToRad);
      this.bones[joint]?.quaternion.setFromEuler(new Euler(x, y, z)).premultiply(bind);
    }
    this.root.updateMatrixWorld();
  }

  /** How far a bone is now turned from its bind pose. */
  anglesOf(joint: number): Angles {
    const turn = new Quaternion();
    const [bind, bone] = [this.#bind[joint], this.bones[joint]];
    if (bind && bone) turn.copy(bind).invert().multiply(bone.quaternion);
    const { x, y, z } = new Euler().setFromQuaternion(turn);
    return [MathUtils.radToDeg(x), MathUtils.radToDeg(y), MathUtils.radToDeg(z)];
  }

  /** Without paint, the file's own materials. */
  paintWith(paint: WeightPaint | undefined): void {
    for (const [mesh, own] of this.#materials) mesh.material = paint?.materialFor(mesh.geometry) ?? own;
  }

  dispose(): void {
    this.paintWith(undefined);
    this.root.removeFromParent();
    this.root.traverse((object) => {
      if (object instanceof SkinnedMesh) object.skeleton.dispose();
      if (!(object instanceof Mesh || object instanceof Line || object instanceof Points)) return;
      object.geometry.dispose();
      for (const value of Object.values(object.material)) if (value instanceof Texture) value.dispose();
      object.material.dispose();
    });
  }
}
