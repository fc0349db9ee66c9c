import { type RiggedObject, rigObject } from 'marrow-rig/three';
import {
  type AnimationAction,
  AnimationMixer,
  Box3,
  HemisphereLight,
  type Object3D,
  PerspectiveCamera,
  Scene,
  SkeletonHelper,
  Sphere,
  WebGLRenderer,
} from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { makeDoll } from './doll.ts';

const status = document.querySelector('[role=status]') as HTMLElement;
const picker = document.getElementById('file') as HTMLInputElement;
const renderer = new WebGLRenderer({ canvas: document.querySelector('canvas') as HTMLCanvasElement });
const camera = new PerspectiveCamera(35, 640 / 420);
const scene = new Scene().add(new HemisphereLight('white', '#334', 3));
const draw = () => renderer.render(scene, camera);

let model: Object3D = makeDoll();
let running = new AbortController();
let rigged: { result: RiggedObject; bones: SkeletonHelper; gait: AnimationAction } | undefined;

function unrig(): void {
  running.abort();
  running = new AbortController();
  renderer.setAnimationLoop(null);
  rigged?.bones.removeFromParent().dispose();
  rigged?.result.restore();
  rigged = undefined;
}

async function rig(): Promise<void> {
  unrig();
  const { signal } = running;
  const result = await rigObject(model, {
    signal,
    onProgress({ stage }) {
      status.textContent = `Working on the ${stage}…`;
    },
  });
  try {
    const [name = 'idle'] = await result.character.motions({ signal });
    const gait = new AnimationMixer(result.object).clipAction(await result.motion(name, { signal }));
    rigged = { result, gait, bones: new SkeletonHelper(result.object) };
  } catch (error) {
    result.restore();
    throw error;
  }
  scene.add(rigged.bones);
  draw();
  status.textContent = `Rigged a ${result.rig.report.body} with ${result.skeleton.bones.length} bones.`;
}

function togglePlay(): void {
  const gait = rigged?.gait;
  if (!gait) return;
  if (gait.isRunning()) gait.stop();
  else gait.play();
  const step = (milliseconds: number) => {
    gait.getMixer().setTime(milliseconds / 1000);
    draw();
  };
  renderer.setAnimationLoop(gait.isRunning() ? step : null);
  draw();
}

function show(next: Object3D): void {
  unrig();
  model.removeFromParent();
  model = next;
  scene.add(model);
  const { center, radius } = new Box3().setFromObject(model).getBoundingSphere(new Sphere());
  Object.assign(camera, { near: radius / 10, far: radius * 10 }).updateProjectionMatrix();
  camera.position.set(1.2, 0.4, 2.6).multiplyScalar(radius).add(center);
  camera.lookAt(center);
  draw();
}

async function open(): Promise<void> {
  const bytes = await picker.files?.[0]?.arrayBuffer();
  if (bytes) show((await new GLTFLoader().parseAsync(bytes, '')).scene);
  status.textContent = 'Press Rig.';
}

function report({ message }: Error): void {
  status.textContent = message;
}

picker.addEventListener('change', () => open().catch(report));
document.getElementById('rig')?.addEventListener('click', () => rig().catch(report));
document.getElementById('cancel')?.addEventListener('click', () => running.abort());
document.getElementById('play')?.addEventListener('click', togglePlay);
show(model);
