import {
  DirectionalLight,
  Mesh,
  PlaneGeometry,
  PMREMGenerator,
  type Scene,
  ShaderMaterial,
  ShadowMaterial,
  type Texture,
  Vector2,
  type WebGLRenderer,
} from 'three';
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js';

/** At full size this would take software WebGL many seconds. A small one only blurs reflections. */
export function roomLight(renderer: WebGLRenderer, isSoftware: boolean): Texture {
  const room = new RoomEnvironment();
  const generator = new PMREMGenerator(renderer);
  const { texture } = generator.fromScene(room, 0, 0.1, 100, { size: isSoftware ? 16 : 256 });
  generator.dispose();
  room.dispose();
  return texture;
}

/** Returns how far the floor's grid has slid, for the caller to change. */
export function addLightsAndFloor(scene: Scene): Vector2 {
  scene.environmentIntensity = 0.55;

  const key = new DirectionalLight('#fff1e0', 1.7);
  key.position.set(0.7, 3, 1.5);
  key.castShadow = true;
  key.shadow.radius = 5;
  key.shadow.bias = -0.001;
  Object.assign(key.shadow.camera, { left: -1.2, right: 1.2, top: 1.2, bottom: -1.2, near: 1, far: 6 });

  const rim = new DirectionalLight('#bcd2ff', 1.4);
  rim.position.set(-2, 1.2, -2.5);

  const plane = new PlaneGeometry(3, 3).rotateX(-Math.PI / 2);
  const shadow = new Mesh(plane, new ShadowMaterial({ opacity: 0.4, depthWrite: false }));
  shadow.receiveShadow = true;
  const slide = new Vector2();
  const grid = new Mesh(plane, fadingGrid(slide));
  grid.renderOrder = -2;
  shadow.renderOrder = -1;
  scene.add(key, rim, grid, shadow);
  return slide;
}

function fadingGrid(slide: Vector2): ShaderMaterial {
  return new ShaderMaterial({
    transparent: true,
    depthWrite: false,
    uniforms: { slide: { value: slide } },
    vertexShader: `
      varying vec2 place;
      void main() {
        place = position.xz;
        gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
      }`,
    fragmentShader: `
      uniform vec2 slide;
      varying vec2 place;
      void main() {
        vec2 cell = (place + slide) * 8.0;
        vec2 pixels = abs(fract(cell + 0.5) - 0.5) / fwidth(cell);
        float line = 1.0 - min(min(pixels.x, pixels.y), 1.0);
        float fade = 1.0 - smoothstep(0.1, 1.3, length(place));
        gl_FragColor = vec4(1.0, 0.95, 0.92, fade * (0.06 + 0.13 * line));
      }`,
  });
}
