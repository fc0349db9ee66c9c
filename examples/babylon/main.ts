import '@babylonjs/core/Animations/animatable.js';
import '@babylonjs/core/Materials/standardMaterial.js';
import { Animation } from '@babylonjs/core/Animations/animation.js';
import { VertexBuffer } from '@babylonjs/core/Buffers/buffer.js';
import { ArcRotateCamera } from '@babylonjs/core/Cameras/arcRotateCamera.js';
import { Engine } from '@babylonjs/core/Engines/engine.js';
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateCapsule } from '@babylonjs/core/Meshes/Builders/capsuleBuilder.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { Scene } from '@babylonjs/core/scene.js';
import { createRigger } from 'marrow-rig';
import { applyClip, applyRig } from './skin.ts';

const status = document.querySelector('[role=status]') as HTMLElement;
const engine = new Engine(document.querySelector('canvas'));
const scene = new Scene(engine);
scene.useRightHandedSystem = true;
new ArcRotateCamera('camera', 0.4, 1.3, 2.4, new Vector3(0, 0.5, 0), scene).minZ = 0.1;
new HemisphericLight('sky', new Vector3(1, 2, 1), scene);

/** A four-legged animal of capsules. */
function makeAnimal(): Mesh {
  function capsule(radius: number, height: number, centre: Vector3, pitch: number): Mesh {
    const mesh = CreateCapsule('part', { radius, height, subdivisions: 12, tessellation: 12 }, scene);
    return Object.assign(mesh, { position: centre, rotation: new Vector3(pitch, 0, 0) });
  }
  const legs = [0.11, -0.11].flatMap((x) =>
    [0.33, -0.33].map((z) => capsule(0.05, 0.6, new Vector3(x, 0.3, z), 0)),
  );
  const trunk = capsule(0.16, 1, new Vector3(0, 0.6, 0), Math.PI / 2);
  const neck = capsule(0.08, 0.45, new Vector3(0, 0.8, 0.48), 0.6);
  const head = capsule(0.09, 0.34, new Vector3(0, 0.94, 0.65), 1.8);
  const tail = capsule(0.03, 0.5, new Vector3(0, 0.72, -0.66), -1.2);
  return Mesh.MergeMeshes([trunk, neck, head, tail, ...legs]) as Mesh;
}

async function rigAndPlay(mesh: Mesh): Promise<string> {
  const rigger = createRigger();
  try {
    const character = await rigger.open({
      positions: mesh.getVerticesData(VertexBuffer.PositionKind) ?? [],
      indices: mesh.getIndices() ?? undefined,
    });
    // This method loads no network, so it needs only a small download.
    const rig = await character.rig({ method: 'geometric', up: '+y', front: '+z' });
    const clip = await character.motion('walk');
    const skeleton = applyRig(mesh, rig);
    applyClip(skeleton, clip);
    Animation.AllowMatricesInterpolation = true;
    scene.beginAnimation(skeleton, 0, clip.times.at(-1) ?? 0, true);
    return `Rigged a ${rig.report.plan} with ${skeleton.bones.length} bones.`;
  } finally {
    rigger.dispose();
  }
}

const animal = makeAnimal();
// For the browser's console.
Object.assign(window, { animal });
status.textContent = await rigAndPlay(animal).catch(({ message }) => message);
engine.runRenderLoop(() => scene.render());
