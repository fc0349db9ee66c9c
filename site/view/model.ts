import type { Rig, Twist } from 'marrow-rig';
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
  Vector3,
} from 'three';
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js';
import { type Angles, type EditorState, UNTURNED } from '../editor.ts';
import { dressBareMeshes } from './clay.ts';
import { orderBones } from './joint-order.ts';
import { type Axes, standOnFloor } from './placement.ts';
import type { WeightPaint } from './weight-paint.ts';

const ALONG = new Vector3(0, 1, 0);

/** A loaded GLB, standing in the studio. */
export class Model {
  readonly root = new Group();
  /** In the order of the rig's joints. Three.js rewrites node names, so they identify nothing. */
  readonly bones: Bone[];
  /** Points on the surface, in the studio's space and the bind pose. */
  readonly outline: Vector3[];
  readonly #bind: Quaternion[];
  readonly #materials = new Map<SkinnedMesh, Material>();
  readonly #twists: Rig['twists'];
  /** The turn that its source gives each twist bone. */
  readonly #driven = new Map<number, Quaternion>();

  constructor({ scene, parser }: GLTF, { twists }: Rig, axes: Axes) {
    this.#twists = twists;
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
    this.outline = standOnFloor(this.root.add(scene), meshes, axes);
  }

  setPose(pose: EditorState['pose']): void {
    for (const [joint, bind] of this.#bind.entries()) {
      const [x, y, z] = (pose.get(joint) ?? UNTURNED).map(MathUtils.degToRad);
      this.bones[joint]?.quaternion.setFromEuler(new Euler(x, y, z)).premultiply(bind);
    }
    for (const twist of this.#twists) this.#drive(twist);
    this.root.updateMatrixWorld();
  }

  /** The source is the limb that the twist bone hangs from, or the next bone down it. */
  #drive({ joint, source, share }: Twist): void {
    const [bone, driver, bind, driverBind] = [
      this.bones[joint],
      this.bones[source],
      this.#bind[joint],
      this.#bind[source],
    ];
    if (!bone || !driver || !bind || !driverBind) return;
    const axis = ALONG.clone().applyQuaternion(bind);
    if (driver !== bone.parent) axis.applyQuaternion(driverBind.clone().invert());
    const { x, y, z, w } = driverBind.clone().invert().multiply(driver.quaternion);
    const angle = 2 * Math.atan(axis.dot({ x, y, z }) / w);
    const driven = new Quaternion().setFromAxisAngle(ALONG, share * (angle || 0));
    bone.quaternion.premultiply(bind.clone().multiply(driven).multiply(bind.clone().invert()));
    this.#driven.set(joint, driven);
  }

  /** How far a bone is now turned from its bind pose, apart from what drives it. */
  anglesOf(joint: number): Angles {
    const turn = new Quaternion();
    const [bind, bone] = [this.#bind[joint], this.bones[joint]];
    if (bind && bone) turn.copy(bind).invert().multiply(bone.quaternion);
    turn.premultiply(this.#driven.get(joint)?.clone().invert() ?? new Quaternion());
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
