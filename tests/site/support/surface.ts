/** The skinned surface, as the page draws it and as plain Three.js plays a download. */
import type { Page } from '@playwright/test';
import { AnimationMixer, type Object3D, type SkinnedMesh, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/** Three numbers a vertex, in model space. */
export type Surface = number[];

/** Three.js announces each scene to its developer tools, so the page needs no hook for tests. */
export async function watchScenes(page: Page): Promise<void> {
  await page.addInitScript(() => {
    const tools = new EventTarget();
    const scenes: unknown[] = [];
    tools.addEventListener('observe', (event) => {
      const { detail } = event as CustomEvent;
      if (detail.isScene) scenes.push(detail);
    });
    Object.assign(window, { __THREE_DEVTOOLS__: tools, scenes });
  });
}

export function drawnSurface(page: Page): Promise<Surface> {
  return page.evaluate(() =>
    (Reflect.get(window, 'scenes') as Object3D[])
      .flatMap((scene) => scene.getObjectsByProperty('isSkinnedMesh', true) as SkinnedMesh[])
      .flatMap((mesh) =>
        Array.from({ length: mesh.geometry.getAttribute('position').count }, (_, vertex) =>
          mesh.getVertexPosition(vertex, mesh.position.clone()).toArray(),
        ).flat(),
      ),
  );
}

/** Without a clip, the file as it loads. */
export async function playedSurface(glb: Uint8Array, clip?: string, time = 0): Promise<Surface> {
  const { scene, animations } = await new GLTFLoader().parseAsync(glb.slice().buffer, '');
  if (clip !== undefined) {
    const found = animations.find(({ name }) => name === clip);
    if (!found) throw new Error(`The file has no clip named ${clip}.`);
    const mixer = new AnimationMixer(scene);
    mixer.clipAction(found).play();
    mixer.setTime(time);
  }
  scene.updateMatrixWorld();
  return (scene.getObjectsByProperty('isSkinnedMesh', true) as SkinnedMesh[]).flatMap((mesh) =>
    Array.from({ length: mesh.geometry.getAttribute('position').count }, (_, vertex) =>
      mesh.getVertexPosition(vertex, new Vector3()).applyMatrix4(mesh.matrixWorld).toArray(),
    ).flat(),
  );
}

/** The most that any coordinate differs by. */
export function gapBetween(one: ArrayLike<number>, other: ArrayLike<number>): number {
  if (one.length !== other.length || one.length === 0) return Number.NaN;
  return Array.from(one).reduce((most, value, at) => Math.max(most, Math.abs(value - (other[at] ?? 0))), 0);
}
