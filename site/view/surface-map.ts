import type { Vector } from 'marrow-rig';
import { DoubleSide, FloatType, MeshBasicMaterial, type Vector2, Vector3, WebGLRenderTarget } from 'three';
import type { Model } from './model.ts';
import { shared } from './shared-materials.ts';
import { mapSplats } from './splats.ts';
import type { Viewport } from './viewport.ts';

const BIND_POSITIONS = shared(new MeshBasicMaterial({ side: DoubleSide }));
BIND_POSITIONS.onBeforeCompile = (shader) => {
  const declared = (source: string) => `varying vec3 bindPosition;\n${source}`;
  shader.vertexShader = declared(shader.vertexShader).replace(
    '#include <color_vertex>',
    'bindPosition = position;',
  );
  shader.fragmentShader = declared(shader.fragmentShader).replace(
    '#include <dithering_fragment>',
    'gl_FragColor = vec4(bindPosition, 1.0);',
  );
};

/** The point of the surface under a pixel, in model space and the bind pose, whatever the displayed pose. */
export type SurfaceMap = (pixel: Vector2) => Vector | undefined;

/** One drawing serves a whole stroke, where each ray would skin every triangle on the CPU. */
export function mapSurface(viewport: Viewport, model: Model): SurfaceMap {
  if (model.meshes.length === 0) return mapSplats(viewport, model);
  const { renderer, camera } = viewport;
  const { clientWidth: width, clientHeight: height } = renderer.domElement;
  const target = new WebGLRenderTarget(width, height, { type: FloatType });
  const pixels = new Float32Array(4 * width * height);
  const materials = model.meshes.map(({ material }) => material);
  model.paintWith(() => BIND_POSITIONS);
  renderer.setRenderTarget(target);
  renderer.clear();
  for (const mesh of model.meshes) renderer.render(mesh, camera);
  renderer.readRenderTargetPixels(target, 0, 0, width, height, pixels);
  renderer.setRenderTarget(null);
  target.dispose();
  for (const [index, mesh] of model.meshes.entries()) mesh.material = materials[index] ?? mesh.material;

  return (pixel) => {
    const [column, row] = [Math.floor(pixel.x), height - 1 - Math.floor(pixel.y)];
    const at = 4 * (row * width + column);
    if (column < 0 || column >= width || !pixels[at + 3]) return undefined;
    return new Vector3().fromArray(pixels, at).applyMatrix4(model.fromVertexSpace).toArray();
  };
}
