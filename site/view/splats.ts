/** What the view does for Gaussian splats in place of a mesh. */
import type { SkinnedSplats } from 'marrow-rig/splats';
import { Color, Raycaster, Vector2, Vector3 } from 'three';
import type { Model } from './model.ts';
import { HEAT, JOINT_COLOURS } from './palette.ts';
import type { Viewport } from './viewport.ts';

const SAMPLED_SPLATS = 20_000;
const HEAT_STEPS = 255;

function restOf({ cloud: { rest, count } }: SkinnedSplats, splat: number): Vector3 {
  return new Vector3().fromArray(rest, (splat * rest.length) / count);
}

/** Points on the figure, without its floor and floaters, in world space. */
export function sampleFigure({ splats, root, fromVertexSpace, scenery }: Model): Sample[] {
  const toWorld = root.matrixWorld.clone().multiply(fromVertexSpace);
  return splats.flatMap((each) => {
    const { count, influences, joints, opacities } = each.cloud;
    const step = Math.ceil(count / SAMPLED_SPLATS);
    return Array.from({ length: Math.floor(count / step) }, (_, sample) => sample * step)
      .filter((splat) => joints[splat * influences] !== scenery)
      .map((splat) => ({
        point: restOf(each, splat).applyMatrix4(toWorld),
        area: Number(opacities[splat]),
      }));
  });
}

const displayed = (colour: Color) => colour.convertLinearToSRGB().toArray();

function heatRamp(): number[][] {
  const stops = HEAT.map((colour) => new Color(colour));
  return Array.from({ length: HEAT_STEPS + 1 }, (_, step) => {
    const place = (step / HEAT_STEPS) * (stops.length - 1);
    const from = stops[Math.floor(place)] as Color;
    return displayed(from.clone().lerp(stops[Math.ceil(place)] as Color, place % 1));
  });
}

/** A tint: one joint's weight, or every joint's colour. */
export function weightColours(splats: SkinnedSplats, shown: number | 'all' | undefined): Uint8Array {
  const { count, influences, joints, weights } = splats.cloud;
  const palette = shown === 'all' ? JOINT_COLOURS.map((colour) => displayed(new Color(colour))) : heatRamp();
  const sums = new Uint8ClampedArray(4 * count);
  const add = (splat: number, entry: number, share: number) => {
    for (let channel = 0; channel < 3; channel++)
      sums[4 * splat + channel] =
        Number(sums[4 * splat + channel]) + 255 * share * Number(palette[entry]?.[channel]);
  };
  for (let splat = 0; splat < count; splat++) {
    let heat = 0;
    for (let slot = splat * influences; slot < (splat + 1) * influences; slot++) {
      if (shown === 'all') add(splat, Number(joints[slot]) % palette.length, Number(weights[slot]));
      else if (joints[slot] === shown) heat += Number(weights[slot]);
    }
    if (shown !== 'all') add(splat, Math.round(HEAT_STEPS * heat), 1);
  }
  return new Uint8Array(sums.buffer);
}

export function mapSplats({ renderer, camera }: Viewport, { splats, fromVertexSpace }: Model) {
  const { clientWidth: width, clientHeight: height } = renderer.domElement;
  const raycaster = new Raycaster();
  return ({ x, y }: Vector2) => {
    raycaster.setFromCamera(new Vector2((2 * x) / width - 1, 1 - (2 * y) / height), camera);
    const [hit] = raycaster.intersectObjects<SkinnedSplats>(splats, false);
    return hit && restOf(hit.object, Number(hit.index)).applyMatrix4(fromVertexSpace).toArray();
  };
}

export interface Sample {
  point: Vector3;
  area: number;
}
