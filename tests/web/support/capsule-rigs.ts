/** Rigged files made without Marrow: a capsule on each bone of a skeleton. */
import { Document, Logger, NodeIO } from '@gltf-transform/core';
import type { Vector } from 'marrow-rig';
import { Euler, MathUtils, Matrix4, Quaternion, Vector3 } from 'three';
import { capsule } from './person.js';

export interface Bone {
  name: string;
  parent: number;
  at: Vector;
}

/** Degrees about X, Y and Z, in the axes of the bones as given, by their index. */
export type Angles = Record<number, Vector>;

export interface Frame {
  angles: Angles;
  offset?: Vector;
}

export const FRAME_TIME = 1 / 30;

/** Returns the index of the last. `#` in the name becomes each joint's number; the last is a tip. */
function addChain(bones: Bone[], name: string, parent: number, places: Vector[], hasTip = true): number {
  for (const [place, at] of places.entries()) {
    const tip = hasTip && place === places.length - 1 ? '_end' : '';
    bones.push({
      name: name.replace('#', `${place + 1}`) + tip,
      parent: place === 0 ? parent : bones.length - 1,
      at,
    });
  }
  return bones.length - 1;
}

/** A long body facing +Z, with this many pairs of legs. */
export function beast(pairs: number, { sprawls = false, wings = false } = {}): Bone[] {
  const height = pairs === 0 ? 0.05 : sprawls ? 0.22 : 0.6;
  const bones: Bone[] = [{ name: 'root', parent: -1, at: [0, height, 0] }];
  const along = (...stations: number[]) => stations.map((z): Vector => [0, height, z]);
  const chest = addChain(bones, 'spine_#', 0, along(0.2, 0.4, 0.6), false);
  addChain(bones, 'head', addChain(bones, 'neck_#', chest, along(0.75), false), along(0.9, 1.05));
  addChain(bones, 'tail_#', 0, along(-0.15, -0.3, -0.45, -0.6, -0.75, -0.9));
  for (const [side, sign] of [
    ['L', 1],
    ['R', -1],
  ] as const) {
    for (let pair = 0; pair < pairs; pair++) {
      const holder = pairs === 1 ? 0 : Math.round((3 * pair) / (pairs - 1));
      const leg: Vector[] = sprawls
        ? [
            [0.06, 0.22, 0],
            [0.3, 0.3, 0],
            [0.45, 0.05, 0],
            [0.5, 0.04, 0.05],
          ]
        : [
            [0.1, 0.58, 0],
            [0.1, 0.36, 0.06],
            [0.1, 0.2, -0.04],
            [0.1, 0.06, 0],
            [0.1, 0.04, 0.08],
          ];
      const places = leg.map(([x, y, z]): Vector => [sign * x, y, z + 0.2 * holder]);
      addChain(bones, `leg${pair + 1}_#_${side}`, holder, places);
    }
    const wing = [0.08, 0.4, 0.7, 1].map((x): Vector => [sign * x, height + 0.08, 0.55]);
    if (wings) addChain(bones, `wing1_#_${side}`, chest, wing);
  }
  return bones;
}

/** Hips, spine, chest, neck and head; then collarbone, arm, forearm, hand, thigh, shin, foot and toes. */
export const CONVENTIONS = {
  mixamo:
    'Hips Spine Spine1 Neck Head {Side}Shoulder {Side}Arm {Side}ForeArm {Side}Hand {Side}UpLeg {Side}Leg {Side}Foot {Side}ToeBase',
  unreal:
    'pelvis spine_01 spine_02 neck_01 head clavicle_{s} upperarm_{s} lowerarm_{s} hand_{s} thigh_{s} calf_{s} foot_{s} ball_{s}',
  vrm: 'hips spine chest neck head {side}Shoulder {side}UpperArm {side}LowerArm {side}Hand {side}UpperLeg {side}LowerLeg {side}Foot {side}Toes',
  rigify:
    'spine spine.001 spine.003 spine.004 spine.006 shoulder.{S} upper_arm.{S} forearm.{S} hand.{S} thigh.{S} shin.{S} foot.{S} toe.{S}',
  cmu: 'hip abdomen chest neck head {s}Collar {s}Shldr {s}ForeArm {s}Hand {s}Thigh {s}Shin {s}Foot {s}Toe',
};

/** Indices into `human`. A right bone follows its left twin by RIGHT. */
export const [HIPS, CHEST, HEAD, ARM, FOREARM, HAND, THIGH, SHIN, FOOT, TOES, RIGHT] = [
  0, 2, 4, 7, 8, 9, 11, 12, 13, 14, 10,
];

/** In a T-pose facing +Z, with soles at zero. `legs` scales their length. */
export function human(convention = CONVENTIONS.mixamo, legs = 1): Bone[] {
  const names = convention.split(' ');
  const hips = 0.08 + 0.84 * legs;
  const bones: Bone[] = [];
  const add = (first: number, parent: number, side: string, places: Vector[], hasTip = true) => {
    for (const [place, at] of places.entries()) {
      const isTip = hasTip && place === places.length - 1;
      const name = String(names[first + place - Number(isTip)])
        .replace('{Side}', side)
        .replace('{side}', side.toLowerCase())
        .replace('{S}', side.charAt(0))
        .replace('{s}', side.charAt(0).toLowerCase());
      bones.push({ name: name + (isTip ? '_end' : ''), parent: place === 0 ? parent : bones.length - 1, at });
    }
  };
  add(
    0,
    -1,
    '',
    [0.05, 0.18, 0.35, 0.56, 0.66, 0.84].map((y): Vector => [0, hips + y, 0]),
  );
  for (const [side, sign] of [
    ['Left', 1],
    ['Right', -1],
  ] as const) {
    add(
      5,
      CHEST,
      side,
      [0.04, 0.18, 0.46, 0.72, 0.86].map((x): Vector => [sign * x, hips + 0.5, 0]),
    );
    const leg = [
      [hips, 0],
      [(hips + 0.08) / 2, 0.01],
      [0.08, 0],
      [0.04, 0.12],
      [0.04, 0.19],
    ] as const;
    add(
      9,
      HIPS,
      side,
      leg.map(([y, z]): Vector => [sign * 0.1, y, z]),
    );
  }
  return bones;
}

export const bow = (degrees: number): Frame[] => [{ angles: {} }, { angles: { 2: [degrees, 0, 0] } }];

export const rotationOf = (degrees: Vector = [0, 0, 0]) =>
  new Quaternion().setFromEuler(new Euler(...(degrees.map(MathUtils.degToRad) as Vector)));

/** Each bone's place and rotation in a frame. */
export function matricesOf(bones: Bone[], { angles, offset = [0, 0, 0] }: Frame): Matrix4[] {
  const matrices: Matrix4[] = [];
  for (const [index, { parent, at }] of bones.entries()) {
    const shift = new Vector3(...at).sub(
      new Vector3(...(bones[parent]?.at ?? offset.map((value) => -value))),
    );
    const local = new Matrix4().compose(shift, rotationOf(angles[index]), new Vector3(1, 1, 1));
    matrices.push(local.premultiply(matrices[parent] ?? new Matrix4()));
  }
  return matrices;
}

interface Making {
  /** The pose that it is modelled and bound in. */
  rest?: Angles;
  /** Gives each bone axes of its own. */
  isRolled?: boolean;
  /** The transform of a node above the skeleton. */
  armature?: Matrix4;
  takes?: Record<string, Frame[]>;
}

export async function glbOf(
  bones: Bone[],
  { rest = {}, isRolled, armature = new Matrix4(), takes = {} }: Making = {},
) {
  const document = new Document().setLogger(new Logger(Logger.Verbosity.SILENT));
  const buffer = document.createBuffer();
  const store = (
    type: 'SCALAR' | 'VEC3' | 'VEC4' | 'MAT4',
    array: Float32Array<ArrayBuffer> | Uint16Array<ArrayBuffer>,
  ) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const floats = (rows: Iterable<number>[]) => Float32Array.from(rows.flatMap((row) => [...row]));
  const worldsOf = (frame: Frame) =>
    matricesOf(bones, frame).map((matrix, index) =>
      matrix.multiply(
        new Matrix4().makeRotationFromQuaternion(
          rotationOf(isRolled ? [70 * index, 40 * index, 25] : undefined),
        ),
      ),
    );
  const localsOf = (frame: Frame) =>
    worldsOf(frame).map((world, index, worlds) =>
      (worlds[bones[index]?.parent ?? -1]?.clone().invert() ?? new Matrix4()).multiply(world),
    );

  const holder = document.createNode('Armature').setMatrix(armature.toArray());
  const nodes = localsOf({ angles: rest }).map((local, index) =>
    document.createNode(bones[index]?.name).setMatrix(local.toArray()),
  );
  const skin = document.createSkin();
  for (const [index, node] of nodes.entries()) {
    (nodes[bones[index]?.parent ?? -1] ?? holder).addChild(node);
    skin.addJoint(node);
  }
  const binds = worldsOf({ angles: rest }).map((world) =>
    world.premultiply(armature).invert().elements.with(15, 1),
  );
  skin.setInverseBindMatrices(store('MAT4', floats(binds)));

  const places = matricesOf(bones, { angles: rest }).map((matrix) =>
    new Vector3().setFromMatrixPosition(matrix).toArray(),
  );
  const positions: number[] = [];
  const joints: number[] = [];
  const indices: number[] = [];
  for (const [index, { parent }] of bones.entries()) {
    if (parent < 0) continue;
    const shape = capsule(places[parent] as Vector, places[index] as Vector, 0.04).applyMatrix4(armature);
    const { array, count } = shape.getAttribute('position');
    indices.push(...Array.from(shape.index?.array ?? [], (corner) => corner + positions.length / 3));
    positions.push(...array);
    joints.push(...Array.from({ length: 4 * count }, (_, slot) => (slot % 4 === 0 ? parent : 0)));
  }
  const primitive = document
    .createPrimitive()
    .setIndices(store('SCALAR', Uint16Array.from(indices)))
    .setAttribute('POSITION', store('VEC3', Float32Array.from(positions)))
    .setAttribute('JOINTS_0', store('VEC4', Uint16Array.from(joints)))
    .setAttribute(
      'WEIGHTS_0',
      store(
        'VEC4',
        Float32Array.from(joints, (_, slot) => Number(slot % 4 === 0)),
      ),
    );
  const body = document
    .createNode('Body')
    .setMesh(document.createMesh().addPrimitive(primitive))
    .setSkin(skin);
  document.createScene().addChild(holder).addChild(body);

  for (const [name, frames] of Object.entries(takes)) {
    const animation = document.createAnimation(name);
    const times = store(
      'SCALAR',
      Float32Array.from(frames, (_, key) => (key + 1) * FRAME_TIME),
    );
    const keys = frames.map(localsOf);
    for (const [index, node] of nodes.entries()) {
      const locals = keys.map((key) => key[index] as Matrix4);
      const tracks = {
        rotation: store('VEC4', floats(locals.map((local) => new Quaternion().setFromRotationMatrix(local)))),
        translation: store('VEC3', floats(locals.map((local) => new Vector3().setFromMatrixPosition(local)))),
      };
      for (const path of ['rotation', 'translation'] as const) {
        const sampler = document.createAnimationSampler().setInput(times).setOutput(tracks[path]);
        const channel = document
          .createAnimationChannel()
          .setTargetNode(node)
          .setTargetPath(path)
          .setSampler(sampler);
        animation.addSampler(sampler).addChannel(channel);
      }
    }
  }
  return new NodeIO().writeBinary(document);
}

/** In centimetres. `order` is that of every joint's rotation channels. */
export function bvhOf(bones: Bone[], frames: Frame[], order: Euler['order'] = 'ZXY'): string {
  const isTip = (index: number) => bones.every(({ parent }) => parent !== index);
  const channels = [...order].map((axis) => `${axis}rotation`).join(' ');
  const animated: number[] = [];
  function describe(index: number): string {
    const { name, parent, at } = bones[index] as Bone;
    const offset = `OFFSET ${at.map((value, axis) => 100 * (value - (bones[parent]?.at[axis] ?? value))).join(' ')}`;
    if (isTip(index)) return `End Site\n{\n${offset}\n}`;
    animated.push(index);
    return [
      `${parent < 0 ? 'ROOT' : 'JOINT'} ${name}\n{\n${offset}`,
      parent < 0 ? `CHANNELS 6 Xposition Yposition Zposition ${channels}` : `CHANNELS 3 ${channels}`,
      ...bones.flatMap((bone, child) => (bone.parent === index ? [describe(child)] : [])),
      '}',
    ].join('\n');
  }
  const hierarchy = describe(0);
  const lines = frames.map(({ angles, offset = [0, 0, 0] }) => {
    const rotations = animated.flatMap((index) => {
      const euler = new Euler().setFromQuaternion(rotationOf(angles[index]), order);
      return [...order.toLowerCase()].map((axis) => MathUtils.radToDeg(euler[axis as 'x' | 'y' | 'z']));
    });
    const place = offset.map((value, axis) => 100 * (value + Number(bones[0]?.at[axis])));
    return [...place, ...rotations].map((value) => value.toFixed(5)).join(' ');
  });
  return `HIERARCHY\n${hierarchy}\nMOTION\nFrames: ${frames.length}\nFrame Time: ${FRAME_TIME}\n${lines.join('\n')}\n`;
}
