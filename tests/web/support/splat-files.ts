/** Writes splats in each format, and reads the one that Marrow writes. */
import { gzipSync } from 'node:zlib';
import { Box3, MathUtils, Quaternion, Vector3 } from 'three';
import { BASE_HARMONIC, type Splat } from './splats.js';

const numbered = (stem: string, count: number) => Array.from({ length: count }, (_, index) => stem + index);
const byte = (value: number) => MathUtils.clamp(Math.round(value), 0, 255);
const floats = (values: number[]) => Buffer.from(Float32Array.from(values).buffer);
const words = (values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
const logOf = (scale: Vector3) => new Vector3(...[...scale].map(Math.log));
const scalarFirst = ({ x, y, z, w }: Quaternion) => [w, x, y, z];
const baseOf = ({ harmonics: [base = new Vector3()] }: Splat) => base;
const shownOf = (splat: Splat) => baseOf(splat).clone().multiplyScalar(BASE_HARMONIC).addScalar(0.5);
const restOf = ({ harmonics }: Splat) =>
  [0, 1, 2].flatMap((channel) => harmonics.slice(1).map((harmonic) => harmonic.getComponent(channel)));

type Element = [name: string, count: number, type: string, properties: string[]];

export function plyHeader(encoding: string, elements: Element[]): Buffer {
  const lines = elements.flatMap(([name, count, type, properties]) => [
    `element ${name} ${count}`,
    ...properties.map((property) => `property ${type} ${property}`),
  ]);
  return Buffer.from(['ply', `format ${encoding} 1.0`, ...lines, 'end_header', ''].join('\n'));
}

/** Its properties are not in the usual order. */
export function plyOf(splats: Splat[], encoding = 'binary_little_endian'): Buffer {
  const rest = numbered('f_rest_', restOf(splats[0] as Splat).length);
  const names = [
    'x',
    'y',
    'z',
    'opacity',
    ...numbered('rot_', 4),
    ...numbered('scale_', 3),
    ...numbered('f_dc_', 3),
  ];
  const rows = splats.map((splat) => [
    ...splat.centre,
    Math.log(splat.opacity / (1 - splat.opacity)),
    ...scalarFirst(splat.rotation).map((part) => 2 * part),
    ...logOf(splat.scale),
    ...baseOf(splat),
    ...restOf(splat),
  ]);
  const body =
    encoding === 'ascii' ? Buffer.from(rows.map((row) => row.join(' ')).join('\n')) : floats(rows.flat());
  const header = plyHeader(encoding, [['vertex', splats.length, 'float', [...names, ...rest]]]);
  return Buffer.concat([header, encoding === 'binary_big_endian' ? body.swap32() : body]);
}

export function readPly(bytes: Uint8Array): Splat[] {
  const start = Buffer.from(bytes).indexOf('end_header\n') + 'end_header\n'.length;
  const header = Buffer.from(bytes.subarray(0, start)).toString();
  const names = Array.from(header.matchAll(/property float (\w+)/g), ([, name]) => name);
  const values = new Float32Array(new Uint8Array(bytes.subarray(start)).buffer);
  const rest = names.filter((name) => name?.startsWith('f_rest_')).length / 3;
  return Array.from({ length: Number(header.match(/element vertex (\d+)/)?.[1]) }, (_, row) => {
    const read = (...wanted: string[]) =>
      wanted.map((name) => Number(values[row * names.length + names.indexOf(name)]));
    const higher = Array.from({ length: rest }, (_, at) =>
      [0, 1, 2].map((channel) => `f_rest_${channel * rest + at}`),
    );
    return {
      centre: new Vector3(...read('x', 'y', 'z')),
      rotation: new Quaternion(...read('rot_1', 'rot_2', 'rot_3', 'rot_0')),
      scale: new Vector3(...read(...numbered('scale_', 3)).map(Math.exp)),
      opacity: 1 / (1 + Math.exp(-Number(read('opacity')))),
      harmonics: [numbered('f_dc_', 3), ...higher].map((triple) => new Vector3(...read(...triple))),
    };
  });
}

/** Which component is the largest, and the other three with the signs that make it positive. */
function smallestThree(parts: number[]): [number, number[]] {
  const sizes = parts.map(Math.abs);
  const largest = sizes.indexOf(Math.max(...sizes));
  return [
    largest,
    parts.filter((_, at) => at !== largest).map((part) => part * Math.sign(Number(parts[largest]))),
  ];
}

const packBits = (shares: number[], widths: number[], top = 0) =>
  widths.reduce(
    (word, width, at) => word * 2 ** width + Math.round(Number(shares[at]) * (2 ** width - 1)),
    top,
  );

export function compressedPlyOf(splats: Splat[]): Buffer {
  const chunks: number[] = [];
  const packed: number[] = [];
  for (let first = 0; first < splats.length; first += 256) {
    const chunk = splats.slice(first, first + 256);
    const ranged = (read: (splat: Splat) => Vector3) => {
      const box = new Box3().setFromPoints(chunk.map(read));
      chunks.push(...box.min, ...box.max);
      return (splat: Splat) => [...box.getParameter(read(splat), new Vector3())].map((share) => share || 0);
    };
    const [centre, scale, colour] = [
      ranged((each) => each.centre),
      ranged((each) => logOf(each.scale)),
      ranged(shownOf),
    ];
    for (const splat of chunk) {
      const [largest, others] = smallestThree(scalarFirst(splat.rotation));
      packed.push(
        packBits(centre(splat), [11, 10, 11]),
        packBits(
          others.map((part) => part * Math.SQRT1_2 + 0.5),
          [10, 10, 10],
          largest,
        ),
        packBits(scale(splat), [11, 10, 11]),
        packBits([...colour(splat), splat.opacity], [8, 8, 8, 8]),
      );
    }
  }
  const bounds = ['x y z', 'scale_x scale_y scale_z', 'r g b'].flatMap((group) =>
    ['min_', 'max_'].flatMap((end) => group.split(' ').map((name) => end + name)),
  );
  const rest = splats.flatMap(restOf).map((value) => byte(32 * value + 127.5));
  const header = plyHeader('binary_little_endian', [
    ['chunk', chunks.length / 18, 'float', bounds],
    [
      'vertex',
      splats.length,
      'uint',
      ['position', 'rotation', 'scale', 'color'].map((name) => `packed_${name}`),
    ],
    ['sh', splats.length, 'uchar', numbered('f_rest_', rest.length / splats.length)],
  ]);
  return Buffer.concat([header, floats(chunks), words(packed), Buffer.from(rest)]);
}

export function splatRowsOf(splats: Splat[]): Buffer {
  return Buffer.concat(
    splats.flatMap((splat) => [
      floats([...splat.centre, ...splat.scale]),
      Buffer.from([...shownOf(splat), splat.opacity].map((share) => byte(255 * share))),
      Buffer.from(scalarFirst(splat.rotation).map((part) => byte(128 * part + 128))),
    ]),
  );
}

function halfOf(value: number): number[] {
  const exponent = Math.max(-14, Math.floor(Math.log2(Math.abs(value))));
  const bits =
    (value < 0 ? 0x8000 : 0) + 1024 * (exponent + 14) + Math.round(Math.abs(value) * 2 ** (10 - exponent));
  return [bits & 255, bits >> 8];
}

function spzRotation(rotation: Quaternion, version: number): number[] {
  const parts = rotation.toArray();
  if (version < 3)
    return parts.slice(0, 3).map((part) => byte(127.5 * (part * (rotation.w < 0 ? -1 : 1) + 1)));
  const [largest, others] = smallestThree(parts);
  const signed = others.flatMap((part) => [part < 0 ? 1 : 0, Math.abs(part) * Math.SQRT2]);
  return [...words([packBits(signed, [1, 9, 1, 9, 1, 9], largest)])];
}

/** A zstd frame with a window of 128 kB. A number stands for a block of that many zeros. */
export function zstdOf(blocks: (Buffer | number)[]): Buffer {
  const parts = blocks.flatMap((block, index) => {
    const [size, kind, content] =
      typeof block === 'number' ? [block, 2, Buffer.alloc(1)] : [block.length, 0, block];
    return [words([8 * size + kind + (index === blocks.length - 1 ? 1 : 0)]).subarray(0, 3), content];
  });
  return Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 7 << 3]), ...parts]);
}

export function spzHeader(version: number, count: number, degree = 0): Buffer {
  const streams = version < 4 ? 0 : 5 + Math.sign(degree);
  return Buffer.concat([Buffer.from('NGSP'), words([version, count]), Buffer.from([degree, 12, 0, streams])]);
}

const inBlocks = (stream: Buffer) =>
  Array.from({ length: Math.ceil(stream.length / 2 ** 17) }, (_, at) =>
    stream.subarray(at * 2 ** 17, (at + 1) * 2 ** 17),
  );

export function spzOf(
  splats: Splat[],
  version: number,
  frameOf = (stream: Buffer) => zstdOf(inBlocks(stream)),
) {
  const fixedOf = (value: number) => [...words([Math.round(4096 * value)]).subarray(0, 3)];
  const encoders: ((splat: Splat) => number[])[] = [
    ({ centre }) => [...centre].flatMap(version === 1 ? halfOf : fixedOf),
    ({ opacity }) => [byte(255 * opacity)],
    (splat) => [...baseOf(splat)].map((value) => byte(255 * (0.15 * value + 0.5))),
    ({ scale }) => [...logOf(scale)].map((value) => byte(16 * (value + 10))),
    ({ rotation }) => spzRotation(rotation, version),
    ({ harmonics }) =>
      harmonics.slice(1).flatMap((each) => [...each].map((value) => byte(128 * value + 128))),
  ];
  const streams = encoders
    .map((encode) => Buffer.from(splats.flatMap(encode)))
    .filter(({ length }) => length > 0);
  const header = spzHeader(version, splats.length, Math.sqrt(Number(splats[0]?.harmonics.length)) - 1);
  if (version < 4) return gzipSync(Buffer.concat([header, ...streams]));
  const frames = streams.map(frameOf);
  const table = frames.flatMap(({ length }, at) => [length, 0, Number(streams[at]?.length), 0]);
  return Buffer.concat([header, words([32, 0, 0, 0, ...table]), ...frames]);
}
