import {
  NeutralToneMapping,
  PerspectiveCamera,
  Scene,
  type Vector2,
  type Vector3,
  VSMShadowMap,
  WebGLRenderer,
} from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { aimAt } from './framing.ts';
import { addLightsAndFloor, roomLight } from './lighting.ts';
import { releaseSharedMaterials } from './shared-materials.ts';

/** The renderer, camera, lights and floor, for a model of size 1 on the origin. It draws only when asked to. */
export class Viewport {
  readonly renderer: WebGLRenderer;
  readonly camera = new PerspectiveCamera(30, 1, 0.02, 100);
  readonly orbit: OrbitControls;
  readonly scene = new Scene();
  /** Drawn over the scene, with a depth of its own. */
  readonly overlay = new Scene();
  readonly floorSlide: Vector2;
  /** Run after each drawing, for what the page lays over the canvas. */
  readonly afterDraw: (() => void)[] = [];
  #drawPending = false;
  /** What to keep in view as the canvas changes size, until the user moves the camera. */
  #framedPoints: Vector3[] | undefined;

  /** It gives up its WebGL context when `signal` fires. */
  constructor(
    canvas: HTMLCanvasElement,
    private readonly signal: AbortSignal,
  ) {
    const hardware = canvas.getContext('webgl2', { antialias: true, failIfMajorPerformanceCaveat: true });
    this.renderer = createRenderer(canvas, hardware ?? canvas.getContext('webgl2', { antialias: true }));
    this.floorSlide = addLightsAndFloor(this.scene);
    const light = () => {
      this.scene.environment = roomLight(this.renderer, !hardware);
      this.recastShadow();
    };
    light();
    canvas.addEventListener('webglcontextrestored', light);

    this.orbit = new OrbitControls(this.camera, canvas);
    this.orbit.minDistance = 0.1;
    this.orbit.maxDistance = 20;
    this.orbit.zoomToCursor = true;
    this.orbit.listenToKeyEvents(canvas);
    this.orbit.addEventListener('change', () => {
      this.#framedPoints = undefined;
      this.redraw();
    });
    const sizes = new ResizeObserver(() => this.#resize());
    sizes.observe(canvas);
    signal.addEventListener('abort', () => {
      sizes.disconnect();
      this.orbit.dispose();
      releaseSharedMaterials();
      this.renderer.dispose();
      this.renderer.forceContextLoss();
    });
  }

  frame(points: Vector3[]): void {
    this.orbit.target.copy(aimAt(this.camera, points, this.renderer.domElement.clientHeight));
    this.orbit.update();
    this.#framedPoints = points;
  }

  redraw(): void {
    if (this.#drawPending) return;
    this.#drawPending = true;
    requestAnimationFrame(() => this.#drawPending && this.#draw());
  }

  /** Orbiting reuses the shadow, which halves the work on a large mesh. */
  recastShadow(): void {
    this.renderer.shadowMap.needsUpdate = true;
    this.redraw();
  }

  #resize(): void {
    const { clientWidth, clientHeight } = this.renderer.domElement;
    if (clientWidth === 0 || clientHeight === 0) return;
    this.renderer.setDrawingBufferSize(clientWidth, clientHeight, Math.min(devicePixelRatio, 2));
    this.camera.aspect = clientWidth / clientHeight;
    this.camera.updateProjectionMatrix();
    if (this.#framedPoints) this.frame(this.#framedPoints);
    // Resizing clears the canvas, and waiting a frame would flicker.
    this.#draw();
  }

  #draw(): void {
    this.#drawPending = false;
    if (this.signal.aborted) return;
    this.renderer.clear();
    this.renderer.render(this.scene, this.camera);
    this.renderer.clearDepth();
    this.renderer.render(this.overlay, this.camera);
    for (const follow of this.afterDraw) follow();
  }
}

function createRenderer(canvas: HTMLCanvasElement, context: WebGL2RenderingContext | null): WebGLRenderer {
  if (!context)
    throw new Error('This browser has no WebGL 2: turn on graphics acceleration, or try another.');
  const renderer = new WebGLRenderer({ canvas, context });
  renderer.setClearColor('black', 0);
  renderer.autoClear = false;
  renderer.toneMapping = NeutralToneMapping;
  renderer.shadowMap.enabled = true;
  renderer.shadowMap.autoUpdate = false;
  renderer.shadowMap.type = VSMShadowMap;
  return renderer;
}
