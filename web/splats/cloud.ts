/** Reads splats from the attributes that Three.js makes of a KHR_gaussian_splatting primitive. */
import { type BufferGeometry, DataUtils, Matrix3, Matrix4, Quaternion, Vector3 } from 'three';
import { at, REST_FLOATS, type SplatSkin } from './skinning.js';

/** Splats in a row of each texture. */
export const ROW = 1024;
const BASE_HARMONIC = 0.28209479;
const PREFIX = 'khr_gaussian_splatting:';
const COVARIANCE_ELEMENTS = [0, 1, 2, 4, 5, 8];

export interface SplatCloud extends SplatSkin {
  opacities: Float32Array;
  /** Half floats, four a splat, in layers of whole rows: base colour and opacity, and then each harmonic. */
  colours: Uint16Array;
  layers: number;
  /** Whether the colours are linear, and not sRGB. */
  isLinear: boolean;
}

export const rowsFor = (count: number) => Math.ceil(count / ROW);

export function isSkinnedCloud(geometry: BufferGeometry): boolean {
  const own = ['rotation', 'scale', 'opacity', 'sh_degree_0_coef_0'].map((name) => PREFIX + name);
  return [...own, 'skinIndex', 'skinWeight'].every((name) => geometry.hasAttribute(name));
}

function readRest(geometry: BufferGeometry, count: number): Float32Array<ArrayBuffer> {
  const positions = geometry.getAttribute('position');
  const rotations = geometry.getAttribute(`${PREFIX}rotation`);
  const scales = geometry.getAttribute(`${PREFIX}scale`);
  const rest = new Float32Array(REST_FLOATS * count);
  const [centre, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
  const [placed, axes, transposed] = [new Matrix4(), new Matrix3(), new Matrix3()];
  for (let splat = 0; splat < count; splat++) {
    centre.fromBufferAttribute(positions, splat).toArray(rest, REST_FLOATS * splat);
    rotation.fromBufferAttribute(rotations, splat).normalize();
    axes.setFromMatrix4(placed.compose(centre, rotation, scale.fromBufferAttribute(scales, splat)));
    const { elements } = axes.multiply(transposed.copy(axes).transpose());
    for (let slot = 0; slot < 6; slot++)
      rest[REST_FLOATS * splat + 3 + slot] = at(elements, at(COVARIANCE_ELEMENTS, slot));
  }
  return rest;
}

function interleave<Values extends Float32Array | Uint16Array>(
  geometry: BufferGeometry,
  names: string[],
  values: Values,
): Values {
  for (const [set, name] of names.entries()) {
    const attribute = geometry.getAttribute(name);
    for (let splat = 0; splat < attribute.count; splat++) {
      for (let slot = 0; slot < 4; slot++)
        values[4 * (splat * names.length + set) + slot] = attribute.getComponent(splat, slot);
    }
  }
  return values;
}

function readColours(geometry: BufferGeometry, opacities: Float32Array) {
  const harmonics = [0, 1, 2, 3]
    .flatMap((degree) => Array.from({ length: 2 * degree + 1 }, (_, n) => `sh_degree_${degree}_coef_${n}`))
    .flatMap((name) => geometry.attributes[PREFIX + name] ?? []);
  const layerSize = 4 * ROW * rowsFor(opacities.length);
  const colours = new Uint16Array(layerSize * harmonics.length);
  for (const [layer, harmonic] of harmonics.entries()) {
    const [bias, gain] = layer === 0 ? [0.5, BASE_HARMONIC] : [0, 1];
    for (let splat = 0; splat < opacities.length; splat++) {
      const first = layer * layerSize + 4 * splat;
      colours[first] = DataUtils.toHalfFloat(bias + gain * harmonic.getX(splat));
      colours[first + 1] = DataUtils.toHalfFloat(bias + gain * harmonic.getY(splat));
      colours[first + 2] = DataUtils.toHalfFloat(bias + gain * harmonic.getZ(splat));
      if (layer === 0) colours[first + 3] = DataUtils.toHalfFloat(at(opacities, splat));
    }
  }
  return { colours, layers: harmonics.length };
}

export function readCloud(geometry: BufferGeometry, isLinear: boolean): SplatCloud {
  const opacity = geometry.getAttribute(`${PREFIX}opacity`);
  const { count } = opacity;
  const opacities = new Float32Array(count).map((_, splat) => opacity.getX(splat));
  const sets = geometry.hasAttribute('joints_1') ? 2 : 1;
  const influences = 4 * sets;
  return {
    count,
    rest: readRest(geometry, count),
    influences,
    joints: interleave(
      geometry,
      ['skinIndex', 'joints_1'].slice(0, sets),
      new Uint16Array(influences * count),
    ),
    weights: interleave(
      geometry,
      ['skinWeight', 'weights_1'].slice(0, sets),
      new Float32Array(influences * count),
    ),
    opacities,
    ...readColours(geometry, opacities),
    isLinear,
  };
}
