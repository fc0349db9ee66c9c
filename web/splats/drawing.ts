import {
  BufferAttribute,
  DataArrayTexture,
  DataTexture,
  DoubleSide,
  FloatType,
  HalfFloatType,
  InstancedBufferGeometry,
  RedIntegerFormat,
  RGBAFormat,
  ShaderMaterial,
  UnsignedIntType,
  Vector2,
} from 'three';
import fragmentShader from '../../shaders/draw-splats.frag';
import vertexShader from '../../shaders/draw-splats.vert';
import { ROW, rowsFor, type SplatCloud } from './cloud.js';
import { POSED_FLOATS } from './skinning.js';

/** Squares in an instance. GPUs waste most of their lanes on instances of four vertices. */
const BATCH = 256;
const LEAST_ALPHA = { seen: 1 / 255, castingShadow: 0.2 };

function createSquares(count: number): InstancedBufferGeometry {
  const squares = Array.from({ length: BATCH }, (_, square) => square);
  const corners = squares.flatMap((square) => [-1, -1, square, 1, -1, square, 1, 1, square, -1, 1, square]);
  const geometry = new InstancedBufferGeometry();
  geometry.setAttribute('position', new BufferAttribute(Float32Array.from(corners), 3));
  geometry.setIndex(squares.flatMap((square) => [0, 1, 2, 0, 2, 3].map((corner) => 4 * square + corner)));
  geometry.instanceCount = Math.ceil(count / BATCH);
  return geometry;
}

/** What WebGL needs to draw a cloud. After writing to `posed` or `order`, flag its texture in `uniforms`. */
export class SplatDrawing {
  readonly posed: Float32Array;
  readonly order: Uint32Array;
  readonly geometry: InstancedBufferGeometry;
  readonly material: ShaderMaterial;
  readonly shadowMaterial: ShaderMaterial;
  readonly uniforms;

  constructor({ count, colours, layers, isLinear }: SplatCloud) {
    const rows = rowsFor(count);
    this.posed = new Float32Array(POSED_FLOATS * ROW * rows);
    this.order = new Uint32Array(ROW * rows).map((_, splat) => splat);
    this.geometry = createSquares(count);
    const layered = new DataArrayTexture(colours, ROW, rows, layers);
    layered.type = HalfFloatType;
    this.uniforms = {
      posed: { value: new DataTexture(this.posed, 3 * ROW, rows, RGBAFormat, FloatType) },
      order: { value: new DataTexture(this.order, ROW, rows, RedIntegerFormat, UnsignedIntType) },
      colours: { value: layered },
      tints: { value: new DataTexture(new Uint8Array(4 * ROW * rows), ROW, rows) },
      isTinted: { value: false },
      viewport: { value: new Vector2(1, 1) },
    };
    this.uniforms.order.value.needsUpdate = layered.needsUpdate = true;
    const createMaterial = (leastAlpha: number, layersUsed: number) =>
      new ShaderMaterial({
        vertexShader,
        fragmentShader,
        uniforms: this.uniforms,
        defines: {
          ROW,
          BATCH,
          COUNT: count,
          LAYERS: layersUsed,
          LEAST_ALPHA: leastAlpha,
          IS_LINEAR: isLinear,
        },
        side: DoubleSide,
        toneMapped: false,
      });
    this.material = createMaterial(LEAST_ALPHA.seen, layers);
    this.material.setValues({ transparent: true, depthWrite: false, forceSinglePass: true });
    this.shadowMaterial = createMaterial(LEAST_ALPHA.castingShadow, 1);
  }

  tint(colours: Uint8Array | undefined): void {
    const { tints, isTinted } = this.uniforms;
    isTinted.value = colours !== undefined;
    if (!colours) return;
    tints.value.image.data?.set(colours);
    tints.value.needsUpdate = true;
  }

  dispose(): void {
    const { posed, order, colours, tints } = this.uniforms;
    for (const { value } of [posed, order, colours, tints]) value.dispose();
    for (const part of [this.geometry, this.material, this.shadowMaterial]) part.dispose();
  }
}
