import {
  Box3,
  type Camera,
  type Intersection,
  Matrix4,
  type Raycaster,
  SkinnedMesh,
  Sphere,
  Vector3,
  Vector4,
  type WebGLRenderer,
} from 'three';
import type { SplatCloud } from './cloud.js';
import { SplatDrawing } from './drawing.js';
import { createGpuSkinner, type GpuSkinner, isAhead } from './gpu-skinning.js';
import { at, POSED_FLOATS, type SplatFrame, skinSplats } from './skinning.js';
import { createSorter } from './sorting.js';

/** A fainter splat stops no ray. */
const SOLID = 0.25;

export interface SplatOptions {
  /** Where splats are skinned. `auto` takes WebGPU where a quick race shows it ahead, and `webgpu` on any adapter. */
  backend?: 'auto' | 'webgpu' | 'cpu';
  /** WebGPU's pose arrives after the frame that asked for it. A host that draws on demand should draw again. */
  onPosed?: () => void;
}

const isSame = (a: ArrayLike<number>, b: ArrayLike<number> = []) =>
  a.length === b.length && Array.from(a).every((value, index) => value === b[index]);

/**
 * Gaussian splats that follow a skeleton, for `WebGLRenderer`. Move the bones as for any skinned mesh: the
 * splats are skinned and sorted when next drawn.
 */
export class SkinnedSplats extends SkinnedMesh {
  readonly isSkinnedSplats = true;
  readonly #drawing: SplatDrawing;
  readonly #sort: ReturnType<typeof createSorter>;
  #gpu: GpuSkinner | undefined;
  #opening: Promise<void> | undefined;
  #pending: Promise<void> | undefined;
  /** The last that was skinned, or is being. */
  #frame: SplatFrame | undefined;
  #sortedFrom: SplatFrame['eye'] | undefined;

  constructor(
    readonly cloud: SplatCloud,
    readonly options: SplatOptions = {},
  ) {
    const drawing = new SplatDrawing(cloud);
    super(drawing.geometry, drawing.material);
    this.#drawing = drawing;
    this.#sort = createSorter(cloud.count);
    this.customDepthMaterial = drawing.shadowMaterial;
    this.frustumCulled = false;
  }

  /** What skins the splats now. It is the CPU until WebGPU has started, and after that has failed. */
  get backend(): 'webgpu' | 'cpu' {
    return this.#gpu ? 'webgpu' : 'cpu';
  }

  /** As last skinned, in the object's own space: `POSED_FLOATS` a splat. */
  get posed(): Float32Array {
    if (!this.#frame) this.#skin();
    return this.#drawing.posed.subarray(0, POSED_FLOATS * this.cloud.count);
  }

  /** Resolves once the splats are in the pose of the bones' world matrices, as before a screenshot. */
  async settle(): Promise<void> {
    await this.#open();
    do {
      await this.#pending;
      this.#skin();
    } while (this.#pending);
  }

  /** Shows other colours, as four sRGB bytes a splat, or without any the splats' own again. */
  tint(colours?: Uint8Array): void {
    this.#drawing.tint(colours);
  }

  override onBeforeShadow(renderer: WebGLRenderer): void {
    this.#skin();
    this.#fitViewport(renderer);
  }

  override onBeforeRender(renderer: WebGLRenderer, _scene: unknown, camera: Camera): void {
    const eye = this.worldToLocal(new Vector3().setFromMatrixPosition(camera.matrixWorld)).toArray();
    void this.#open();
    this.#skin(eye);
    this.#fitViewport(renderer);
    if (isSame(eye, this.#sortedFrom)) return;
    this.#sort(this.#drawing.posed, eye, this.#drawing.order);
    this.#sortedFrom = eye;
    this.#drawing.uniforms.order.value.needsUpdate = true;
  }

  /** Reports the nearest solid splat that the ray passes through, by its `index`. */
  override raycast({ ray: inWorld, near, far }: Raycaster, hits: Intersection[]): void {
    const ray = inWorld.clone().applyMatrix4(this.matrixWorld.clone().invert());
    const { posed } = this;
    const centre = new Vector3();
    let [index, least] = [-1, Number.POSITIVE_INFINITY];
    for (let splat = 0; splat < this.cloud.count; splat++) {
      if (at(this.cloud.opacities, splat) < SOLID) continue;
      const first = splat * POSED_FLOATS;
      const spread = at(posed, first + 3) + at(posed, first + 6) + at(posed, first + 8);
      if (ray.distanceSqToPoint(centre.fromArray(posed, first)) > spread) continue;
      const square = centre.distanceToSquared(ray.origin);
      if (square < least) [index, least] = [splat, square];
    }
    if (index < 0) return;
    const point = this.localToWorld(centre.fromArray(posed, index * POSED_FLOATS));
    const distance = point.distanceTo(inWorld.origin);
    if (distance >= near && distance <= far) hits.push({ distance, point, index, object: this });
  }

  override computeBoundingBox(): void {
    const { posed } = this;
    const centre = new Vector3();
    this.boundingBox = new Box3();
    for (let first = 0; first < posed.length; first += POSED_FLOATS)
      this.boundingBox.expandByPoint(centre.fromArray(posed, first));
  }

  override computeBoundingSphere(): void {
    this.computeBoundingBox();
    this.boundingSphere = this.boundingBox?.getBoundingSphere(new Sphere()) ?? new Sphere();
  }

  /** The copy shares the cloud, and has a pose and an order of its own. */
  override clone(recursive?: boolean): this {
    const twin = new SkinnedSplats(this.cloud, this.options);
    const { geometry, material } = twin;
    return Object.assign(twin.copy(this, recursive), { geometry, material }) as this;
  }

  override dispose(): void {
    this.#drawing.dispose();
    this.#opening ??= Promise.resolve();
    void this.#opening.then(() => this.#closeGpu());
    // Older versions of Three.js have none.
    super.dispose?.();
  }

  #open(): Promise<void> {
    const { backend } = this.options;
    if (backend === 'cpu') return Promise.resolve();
    const joints = this.skeleton.bones.length;
    this.#opening ??= createGpuSkinner(this.cloud, joints, backend === 'webgpu').then(
      async (gpu) => {
        if (gpu && (backend === 'webgpu' || (await isAhead(gpu, this.cloud, joints)))) this.#gpu = gpu;
        else gpu?.dispose();
      },
      () => {},
    );
    return this.#opening;
  }

  #closeGpu(): void {
    this.#gpu?.dispose();
    this.#gpu = undefined;
  }

  #fitViewport(renderer: WebGLRenderer): void {
    const { width, height } = renderer.getCurrentViewport(new Vector4());
    this.#drawing.uniforms.viewport.value.set(width, height);
    this.#drawing.material.uniformsNeedUpdate = true;
  }

  #matrices(): SplatFrame['matrices'] {
    const { bones, boneInverses } = this.skeleton;
    const matrices = new Float32Array(16 * bones.length);
    const matrix = new Matrix4();
    for (const [joint, bone] of bones.entries()) {
      matrix.multiplyMatrices(this.bindMatrixInverse, bone.matrixWorld);
      matrix
        .multiply(boneInverses[joint] as Matrix4)
        .multiply(this.bindMatrix)
        .toArray(matrices, 16 * joint);
    }
    return matrices;
  }

  #skin(eye: SplatFrame['eye'] = this.#frame?.eye ?? [0, 0, 0]): void {
    if (this.#pending) return;
    const frame = { matrices: this.#matrices(), eye };
    // Only harmonics depend on the eye.
    if (
      isSame(frame.matrices, this.#frame?.matrices) &&
      (this.cloud.layers === 1 || isSame(eye, this.#frame?.eye))
    )
      return;
    this.#frame = frame;
    if (this.#gpu) {
      this.#pending = this.#skinOn(this.#gpu, frame);
    } else {
      skinSplats(this.cloud, frame, this.#drawing.posed);
      this.#notePosed();
    }
  }

  async #skinOn(gpu: GpuSkinner, frame: SplatFrame): Promise<void> {
    try {
      await gpu.skin(frame, this.#drawing.posed);
    } catch {
      if (this.#gpu) skinSplats(this.cloud, frame, this.#drawing.posed);
      this.#closeGpu();
    }
    this.#pending = undefined;
    this.#notePosed();
    this.options.onPosed?.();
  }

  #notePosed(): void {
    this.#drawing.uniforms.posed.value.needsUpdate = true;
    this.#sortedFrom = undefined;
  }
}
