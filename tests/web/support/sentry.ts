/** A person as a 3D generator makes one: a single shell, welded wherever it touches itself. */
import { Document, NodeIO } from '@gltf-transform/core';
import type { Mesh } from 'three';
import { clay, type Stroke, sculpt } from '../../../site/samples/sculpt.ts';
import { egg, limb, mirrored } from '../../../site/samples/shapes.ts';

const [SKIN, COAT, SLEEVE, TROUSERS, LEATHER] = ['#e3a079', '#b5443c', '#d9a441', '#39415c', '#74432a'];

export interface Kit {
  /** How far its wrists are from its middle. At 0.19 its arms lie against its sides. */
  spread?: number;
  staff?: boolean;
  plinth?: boolean;
  robe?: boolean;
  /** A solid robe, down to the shoes. */
  gown?: boolean;
  tail?: boolean;
}

function arm(s: number, spread: number, isRaised: boolean): Stroke[] {
  const elbow = [s * (0.1 + spread / 2), 1.13, -0.02] as const;
  const [x, y, z] = isRaised ? [s * 0.3, 1.12, 0.22] : [s * spread, 0.91, 0.02];
  return [
    ...clay(SLEEVE, 0.012, limb([s * 0.19, 1.38, 0, 0.06], [...elbow, 0.052], [x, y, z, 0.04])),
    ...clay(
      SKIN,
      0.012,
      egg([x, y - (isRaised ? 0 : 0.08), z + (isRaised ? 0.06 : 0)], [0.032, 0.06, 0.048]),
    ),
  ];
}

/** A bell from the waist down. */
function folds(hem = 0.22, width = 1) {
  return Array.from({ length: 20 }, (_, at) => {
    const [x, z] = [Math.cos((at * Math.PI) / 10), Math.sin((at * Math.PI) / 10)];
    return limb([0.11 * x, 0.98, 0.07 * z, 0.04], [0.27 * width * x, hem, 0.23 * width * z, 0.035]);
  });
}

export function sentry({ spread = 0.19, staff = false, plinth, robe, gown, tail }: Kit = {}): Mesh {
  return sculpt(0.0155, [
    ...mirrored((s) => [
      ...clay(
        TROUSERS,
        0.015,
        limb([s * 0.08, 0.9, 0, 0.086], [s * 0.115, 0.52, 0.03, 0.057], [s * 0.14, 0.1, -0.02, 0.044]),
      ),
      ...clay(LEATHER, 0.03, limb([s * 0.14, 0.05, -0.025, 0.053], [s * 0.16, 0.04, 0.125, 0.045])),
    ]),
    ...clay(
      COAT,
      0.05,
      egg([0, 0.96, 0], [0.155, 0.11, 0.105]),
      egg([0, 1.1, 0], [0.145, 0.14, 0.1]),
      egg([0, 1.29, 0.005], [0.168, 0.15, 0.115]),
    ),
    ...clay(
      SKIN,
      0.02,
      limb([0, 1.42, 0, 0.048], [0, 1.54, 0.005, 0.045]),
      egg([0, 1.63, 0.01], [0.1, 0.12, 0.11]),
      egg([0, 1.565, 0.04], [0.07, 0.06, 0.075]),
      egg([0, 1.6, 0.122], [0.016, 0.024, 0.02]),
    ),
    ...mirrored((s) => arm(s, spread, staff && s < 0)),
    ...(staff
      ? clay(
          LEATHER,
          0.008,
          limb([-0.3, 0.05, 0.29, 0.02], [-0.3, 1.7, 0.29, 0.02]),
          egg([-0.3, 1.72, 0.29], [0.045, 0.06, 0.045]),
        )
      : []),
    ...(robe ? clay(COAT, 0.03, ...folds()) : []),
    ...(gown ? clay(COAT, 0.03, ...[0.2, 0.4, 0.6, 0.8].flatMap((width) => folds(0.13, width))) : []),
    ...(tail
      ? clay(SKIN, 0.01, limb([0, 0.95, -0.09, 0.03], [0, 0.8, -0.2, 0.028], [0, 0.15, -0.24, 0.025]))
      : []),
    ...(plinth ? clay('#8a8f98', 0.008, egg([0, -0.045, 0.03], [0.5, 0.07, 0.5])) : []),
  ]);
}

export function sentryFile(kit?: Kit): Promise<Uint8Array> {
  const { geometry } = sentry(kit);
  const document = new Document();
  const buffer = document.createBuffer();
  const store = (type: 'SCALAR' | 'VEC3', array: Float32Array<ArrayBuffer> | Uint32Array<ArrayBuffer>) =>
    document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const primitive = document
    .createPrimitive()
    .setIndices(store('SCALAR', Uint32Array.from(geometry.index?.array ?? [])));
  for (const [name, own] of Object.entries({ POSITION: 'position', NORMAL: 'normal', COLOR_0: 'color' }))
    primitive.setAttribute(name, store('VEC3', Float32Array.from(geometry.getAttribute(own).array)));
  primitive.setMaterial(document.createMaterial().setMetallicFactor(0).setRoughnessFactor(0.65));
  document
    .createScene()
    .addChild(document.createNode('Sentry').setMesh(document.createMesh().addPrimitive(primitive)));
  return new NodeIO().writeBinary(document);
}
