import type { Character, Input, Rigger } from 'marrow-rig';
import { AnimationMixer, LoopOnce, type Object3D, type SkinnedMesh, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { onTestFinished } from 'vitest';

/** A character with its file's own rig, disposed when the test ends. */
export async function openRigged(rigger: Rigger, input: Input): Promise<Character> {
  const character = await rigger.open(input);
  onTestFinished(() => character.dispose());
  const saved = await character.saved();
  if (!saved) throw new Error('The file has no rig.');
  await character.setRig(saved.rig);
  return character;
}

export interface Snapshot {
  /** In the order of the file's skin. */
  joints: Object3D[];
  vertices(): Vector3[];
}

export const positionOfNode = (node?: Object3D) => (node as Object3D).getWorldPosition(new Vector3());

async function load(glb: Uint8Array) {
  const { scene, animations } = await new GLTFLoader().parseAsync(glb.slice().buffer, '');
  const mesh = scene.getObjectByProperty('isSkinnedMesh', true) as SkinnedMesh;
  scene.updateMatrixWorld();
  const vertices = () =>
    Array.from({ length: mesh.geometry.getAttribute('position').count }, (_, vertex) =>
      mesh.localToWorld(mesh.getVertexPosition(vertex, new Vector3())),
    );
  return { scene, animations, mesh, vertices };
}

/** Plays a file's clip in plain Three.js. A snapshot lasts until the next is taken. */
export async function play(glb: Uint8Array, name?: string) {
  const { scene, animations, mesh, vertices } = await load(glb);
  const clip = animations.find((each) => name === undefined || each.name === name);
  if (!clip) throw new Error(`The file has no clip ${name}.`);
  const mixer = new AnimationMixer(scene);
  const action = mixer.clipAction(clip).setLoop(LoopOnce, 1);
  action.clampWhenFinished = true;
  function at(time: number): Snapshot {
    action.reset().play();
    mixer.update(time);
    scene.updateMatrixWorld();
    return { joints: mesh.skeleton.bones, vertices };
  }
  /** What `look` finds at evenly spaced times, both ends included. */
  const sample = <Value>(count: number, look: (shot: Snapshot) => Value) =>
    Array.from({ length: count }, (_, step) => look(at((clip.duration * step) / (count - 1))));
  return { duration: clip.duration, at, sample };
}

/** The vertices of a file as plain Three.js shows it: at rest, or at a time in one of its clips. */
export async function shownVertices(glb: Uint8Array, clip?: string, time = 0): Promise<number[]> {
  const vertices = clip ? (await play(glb, clip)).at(time).vertices : (await load(glb)).vertices;
  return vertices().flatMap((vertex) => vertex.toArray());
}

/** The furthest that any vertex moves while it stays within `touch` of the floor. */
export function slideOf(frames: Vector3[][], floor: number, touch: number): number {
  const landings: (Vector3 | undefined)[] = [];
  let furthest = 0;
  for (const frame of frames) {
    for (const [vertex, point] of frame.entries()) {
      const landing = point.y < floor + touch ? (landings[vertex] ?? point) : undefined;
      landings[vertex] = landing;
      if (landing) furthest = Math.max(furthest, Math.hypot(point.x - landing.x, point.z - landing.z));
    }
  }
  return furthest;
}

export const lowestOf = (points: Vector3[]) => points.reduce((least, { y }) => Math.min(least, y), Infinity);
