/** A painted person with a blend shape and a tail, and Mixamo's whole trunk and limbs, made with no network. */

import type { GLTF } from '@gltf-transform/core';
import { encode } from 'fast-png';
import type { Character, Clip, Joint, Quaternion, Rigger, Vector } from 'marrow-rig';
import { rowsOf } from './figure.js';
import { Fixture } from './gltf.js';
import { LIMBS, type Limb, person } from './person.js';
import { addChain, GEOMETRIC } from './rigged-person.js';

export const HEIGHT = 1.8;
/** RGBA, from the top left. */
export const PAINT = [255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 0, 255];
export const PAINT_PNG = encode({ width: 2, height: 2, data: Uint8Array.from(PAINT) });

export const dataUri = (bytes: Uint8Array) => `data:;base64,${Buffer.from(bytes).toString('base64')}`;

const between = (from: Vector, to: Vector, share: number) =>
  from.map((value, axis) => value + share * (Number(to[axis]) - value)) as Vector;

export function heroSkeleton(arms: Limb): Joint[] {
  const joints: Joint[] = [];
  const trunk = [0.98, 1.1, 1.22, 1.35, 1.5, 1.6, 1.8].map((y): Vector => [0, y, 0]);
  addChain(
    joints,
    -1,
    ['Hips', 'Spine', 'Spine1', 'Spine2', 'Neck', 'Head', 'HeadTop_End'],
    trunk,
    [0, 0, 1],
  );
  const [shoulder, elbow, wrist, tip] = arms;
  const [hip, knee, ankle, toe] = LIMBS.standing;
  const finger = [0.4, 0.6, 0.8, 1].map((share) => between(wrist, tip, share));
  for (const side of ['Left', 'Right']) {
    const add = (parent: number, names: string, points: Vector[], facing: Vector) =>
      addChain(
        joints,
        parent,
        names.split(' ').map((name) => side + name),
        points.map(([x, y, z]) => [side === 'Left' ? x : -x, y, z]),
        facing,
      );
    const hand = 'Hand HandIndex1 HandIndex2 HandIndex3 HandIndex4';
    add(3, `Shoulder Arm ForeArm ${hand}`, [[0.05, 1.42, 0], shoulder, elbow, wrist, ...finger], [0, -1, 0]);
    add(
      0,
      'UpLeg Leg Foot ToeBase Toe_End',
      [hip, knee, ankle, [0.12, 0.02, 0.1], [0.12, 0.02, toe[2]]],
      [0, 0.5, 0.3],
    );
  }
  const tail = [-0.1, -0.2, -0.3].map((z): Vector => [0, 0.98, z]);
  addChain(joints, 0, ['tail_1', 'tail_2', 'tail_2_end'], tail, [0, 1, 0]);
  return joints.map((joint) => ({ ...joint, name: joint.name.replace('mixamorig:tail', 'tail') }));
}

export function heroFile(arms: Limb, json: Partial<GLTF.IGLTF> = {}): Uint8Array {
  const { positions, indices } = person(arms);
  const points = rowsOf(positions);
  const file = new Fixture();
  file.primitive.attributes = {
    POSITION: file.add(Float32Array.from(positions), 'VEC3'),
    TEXCOORD_0: file.add(
      points.flatMap(([x = 0, y = 0]) => [0.5 + x / 2, y / 4]),
      'VEC2',
    ),
  };
  file.primitive.indices = file.add(Uint32Array.from(indices), 'SCALAR');
  file.primitive.material = 0;
  file.primitive.targets = [
    {
      POSITION: file.add(
        points.flatMap(([, y = 0]) => [0, 0, y > 1.62 ? 0.05 : 0]),
        'VEC3',
      ),
    },
  ];
  file.mesh.extras = { targetNames: ['Blink'] };
  return file
    .with({
      materials: [{ name: 'Skin', pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
      textures: [{ source: 0 }],
      images: [{ uri: dataUri(PAINT_PNG) }],
      ...json,
    })
    .bytes();
}

/** With its arms bent and lowered, so that every rest pose has work to do. */
export async function openHero(rigger: Rigger, json?: Partial<GLTF.IGLTF>): Promise<Character> {
  const character = await rigger.open({ name: 'hero.gltf', data: heroFile(LIMBS.bent, json) });
  await character.reweight(heroSkeleton(LIMBS.bent), GEOMETRIC);
  return character;
}

/** The vertices at one of a clip's keys, by Marrow's own skinning. */
export function skinAt(character: Character, { rotations, offsets, shapes = {} }: Clip, key: number) {
  const mapped = <Value>(tracks: Record<string, Float32Array>, pick: (track: Float32Array) => Value) =>
    Object.fromEntries(Object.entries(tracks).map(([name, track]) => [name, pick(track)]));
  return character.pose({
    rotations: mapped(rotations, (track) => [...track.subarray(4 * key, 4 * key + 4)] as Quaternion),
    offset: offsets && ([...offsets.subarray(3 * key, 3 * key + 3)] as Vector),
    shapes: mapped(shapes, (track) => Number(track[key])),
  });
}
