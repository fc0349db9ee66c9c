/** Each limit in each format, and the small files that would grow beyond one. */
import { symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import type { GLTF } from '@gltf-transform/core';
import type { Input } from 'marrow-rig';
import { expect, test } from 'vitest';
import { marrow } from './support/command.js';
import { FbxText, listOf } from './support/fbx-text.js';
import { bytesOf, FIGURE, figureObj, PNG, rowsOf, VERTEX_COUNT } from './support/figure.js';
import { Fixture } from './support/gltf.js';
import { jsonOf, sharedRigger } from './support/inspect.js';
import { GEOMETRIC } from './support/rigged-person.js';
import { scratchFolder } from './support/scratch.js';
import { plyHeader } from './support/splat-files.js';

const rigger = sharedRigger();

const many = <Item>(length: number, make: (index: number) => Item) =>
  Array.from({ length }, (_, index) => make(index));

/** Nothing for an input that opens. */
const refusalOf = (input: Input) =>
  rigger.open(input).then(
    (character) => character.dispose(),
    (error) => error,
  );

const tooLarge = (limit: string) => ({ code: 'TOO_LARGE', message: expect.stringContaining(limit) });

function bent(bend: (fixture: Fixture) => unknown): Uint8Array {
  const fixture = new Fixture();
  bend(fixture);
  return fixture.bytes();
}

/** An accessor without a buffer. */
const zeros = (fixture: Fixture, type: GLTF.AccessorType, count: number, componentType = 5126) =>
  fixture.accessors.push({ componentType: componentType as GLTF.AccessorComponentType, type, count }) - 1;

const instanced = (fixture: Fixture, count: number) =>
  fixture.with({
    nodes: [
      {
        mesh: 0,
        extensions: {
          EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: zeros(fixture, 'VEC3', count) } },
        },
      },
    ],
  });

function fbxOf(add: (text: FbxText) => unknown): Uint8Array {
  const text = new FbxText();
  text.addGeometry(text.addModel('Body', 'Mesh', 0), FIGURE.positions, rowsOf(FIGURE.indices));
  add(text);
  return text.bytes;
}

const fbxWithLevels = (count: number) =>
  fbxOf((text) => many(count, () => 0).reduce((above) => text.addModel('level', 'Null', above), 0));
const fbxWithBones = (count: number) =>
  fbxOf((text) => many(count, (bone) => text.addModel(`bone${bone}`, 'LimbNode', 0)));

const gltfWithJoints = (count: number) =>
  new Fixture()
    .with({
      nodes: [{ mesh: 0 }, ...many(count, () => ({}))],
      skins: [{ joints: many(count, (joint) => joint + 1) }],
    })
    .bytes();

const gltfWithTriangles = (count: number) =>
  bent((fixture) => {
    fixture.primitive.indices = zeros(fixture, 'SCALAR', 3 * count, 5121);
  });

test.each([
  ['5 million triangles', 'glTF', 5e6, gltfWithTriangles],
  ['1,024 joints', 'glTF', 1024, gltfWithJoints],
  ['1,024 joints', 'FBX', 1024, fbxWithBones],
  ['1,000 levels', 'FBX', 1000, fbxWithLevels],
])('%s open in %s, and one more is refused', async (limit, _, most, make) => {
  expect(await refusalOf(make(most))).toBeUndefined();
  expect(await refusalOf(make(most + 1))).toMatchObject(tooLarge(limit));
});

function plyWithOneList(element: string, corners: number): Uint8Array {
  const header = plyHeader('binary_little_endian', [
    ['vertex', 1, 'uchar', ['x', 'y', 'z']],
    [element, 1, 'list uint uchar', ['vertex_indices']],
  ]);
  const body = Buffer.alloc(7 + corners);
  body.writeUInt32LE(corners, 3);
  return Buffer.concat([header, body]);
}

function stlOf(triangles: number): Uint8Array {
  const file = Buffer.alloc(84 + 50 * triangles);
  file.writeUInt32LE(triangles, 80);
  return file;
}

const TOO_MANY: [string, string, () => Input][] = [
  ['an OBJ polygon', '5 million triangles', () => bytesOf(`v 0 0 0\nf${' 1'.repeat(5_000_003)}`)],
  ['a PLY polygon', '5 million triangles', () => plyWithOneList('face', 5_000_003)],
  ['a PLY strip', '5 million triangles', () => plyWithOneList('tristrips', 5_000_003)],
  ['an STL', '5 million triangles', () => stlOf(5_000_001)],
  ['a .splat', '5 million splats', () => ({ name: 'a.splat', data: new Uint8Array(32 * 5_000_001) })],
  ['arrays', '5 million triangles', () => ({ positions: [0, 0, 0], indices: new Uint32Array(15_000_003) })],
  [
    'instances of one mesh',
    '5 million triangles',
    () => bent((fixture) => instanced(fixture, Math.ceil(15_000_003 / FIGURE.indices.length))),
  ],
  [
    'morph targets without data',
    '500 million values',
    () =>
      bent((fixture) => {
        const POSITION = zeros(fixture, 'VEC3', 1e7);
        Object.assign(fixture.primitive, {
          attributes: { POSITION },
          targets: many(60, () => ({ POSITION })),
        });
      }),
  ],
  [
    'instances of a long description',
    '100 MB of JSON',
    () =>
      bent((fixture) => {
        instanced(fixture, 1000).mesh.extras = { note: 'x'.repeat(2e5) };
      }),
  ],
  [
    'scenes that share a tree',
    '10 million nodes',
    () => {
      const nodes = [{ mesh: 0, children: many(3000, (child) => child + 1) }, ...many(3000, () => ({}))];
      return new Fixture().with({ nodes, scenes: many(4000, () => ({ nodes: [0] })) }).bytes();
    },
  ],
  ['empty lists', '16 million names and values', () => bytesOf(`{"a":[${'[],'.repeat(8e6)}0]}`)],
  [
    'nested lists',
    '200 levels',
    () => bytesOf(`{"asset":{"version":2},"a":${'['.repeat(1e5)}${']'.repeat(1e5)}}`),
  ],
  [
    'PLY properties',
    '10,000 elements and properties',
    () => plyHeader('ascii', [['vertex', 0, 'float', many(10_000, (number) => `f_rest_${number}`)]]),
  ],
  [
    'OBJ materials',
    '100,000 meshes',
    () => bytesOf(`v 0 0 0\n${many(100_001, (number) => `usemtl ${number}\nf 1 1 1\n`).join('')}`),
  ],
  [
    'FBX instances with blend shapes',
    '100 MB of JSON',
    () =>
      fbxOf((text) => {
        const geometry = text.addGeometry(text.addModel('Flake', 'Mesh', 0), [0, 0, 0], [[0, 0, 0]]);
        const shapes = text.add('Deformer', 'Deformer::', 'BlendShape', '', geometry);
        const body = `${listOf('Indexes', [0])}\n${listOf('Vertices', [0, 0, 1])}`;
        for (let index = 0; index < 1100; index++) {
          const channel = text.add('Deformer', 'SubDeformer::', 'BlendShapeChannel', '', shapes);
          text.add('Geometry', 'Geometry::', 'Shape', body, channel);
          if (index < 1000) text.link(geometry, text.addModel('Copy', 'Mesh', 0));
        }
      }),
  ],
];

test.each(TOO_MANY)('%s: refused above %s', async (_, limit, make) => {
  expect(await refusalOf(make())).toMatchObject(tooLarge(limit));
});

function animated(clips: number, channels: number, frames: number): Uint8Array {
  const fixture = new Fixture().with({
    nodes: [{ mesh: 0 }, { children: [2] }, {}],
    skins: [{ joints: [1, 2] }],
  });
  const samplers = [{ input: zeros(fixture, 'SCALAR', frames), output: zeros(fixture, 'VEC3', frames) }];
  const channel = { sampler: 0, target: { node: 1, path: 'translation' as const } };
  return fixture
    .with({ animations: many(clips, () => ({ samplers, channels: many(channels, () => channel) })) })
    .bytes();
}

test('clips that share their keys are refused by what they come to', async () => {
  const character = await rigger.open(figureObj());
  await character.rig(GEOMETRIC);
  const cases = {
    '10,000 clips': animated(10_001, 1, 1),
    '100,000 frames': animated(1, 1, 2e9),
    '10 million keys': animated(4, 80, 100_000),
  };
  for (const [limit, clip] of Object.entries(cases))
    await expect(character.retarget(clip)).rejects.toMatchObject(tooLarge(limit));
});

test('a sparse accessor may not change more values than it has', async () => {
  const file = bent(({ accessors: [positions] }) => {
    const sparse = {
      count: VERTEX_COUNT + 1,
      indices: { bufferView: 0, componentType: 5121 },
      values: { bufferView: 0 },
    };
    Object.assign(Object(positions), { sparse });
  });
  expect(await refusalOf(file)).toMatchObject({
    code: 'INVALID_FILE',
    reason: expect.stringContaining('more changes'),
  });
});

test('indices without positions are no triangles', async () => {
  const file = bent(({ mesh, primitive }) => {
    mesh.primitives = [{ attributes: {}, indices: primitive.indices }];
  });
  expect(await refusalOf(file)).toMatchObject({ code: 'NO_TRIANGLES' });
});

test('warnings about side files, and about the model, stop at a hundred each', async () => {
  const materials = many(300, (number) => `newmtl m${number}\nmap_Kd ${number}.png\ndisp ${number}.tif\n`);
  const uses = many(300, (number) => `usemtl m${number}\nf 1 2 3\n`);
  const { rig } = await rigger.rig(
    [
      { name: 'a.obj', data: figureObj(`mtllib a.mtl\n${uses.join('')}`) },
      { name: 'a.mtl', data: bytesOf(materials.join('')) },
    ],
    GEOMETRIC,
  );
  const { warnings } = rig.report;
  expect(warnings.filter((warning) => warning.includes('texture'))).toHaveLength(200);
  expect(warnings.filter((warning) => warning.startsWith('Further'))).toHaveLength(2);
});

test('a file above 1 GiB is refused unread: as a model, a buffer, bytes or a video', async () => {
  const folder = scratchFolder({
    'big.glb': '',
    'a.gltf': new Fixture().bytes('big.glb'),
    'a.obj': figureObj(),
  });
  truncateSync(join(folder, 'big.glb'), 2 ** 30 + 1);
  for (const input of [join(folder, 'big.glb'), join(folder, 'a.gltf'), new Uint8Array(2 ** 30 + 1)])
    expect(await refusalOf(input)).toMatchObject(tooLarge('1 GiB'));
  const { status, stderr } = marrow(folder, 'discover a.obj --video big.glb -o out.glb');
  expect([status, stderr]).toEqual([1, expect.stringMatching(/big\.glb.*1 GiB/)]);
});

test('no name or link reaches a file outside the folder on disk', async () => {
  const root = scratchFolder({ 'secret.png': PNG, 'in/maps/own.png': PNG, 'inside/secret.png': PNG });
  const secret = join(root, 'secret.png');
  const outside = ['../secret.png', 'maps/../../secret.png', '%2e%2e%2fsecret.png', '..\\secret.png', secret];
  const uris = [
    ...outside,
    `file://${secret}`,
    '../inside/secret.png',
    'link.png',
    'up/secret.png',
    'near.png',
  ];
  const model = join(
    scratchFolder({ 'a.gltf': new Fixture().with({ images: uris.map((uri) => ({ uri })) }).bytes() }),
    'a.gltf',
  );
  // The folder is that of the path given, even if the model is itself a link.
  const links = { 'a.gltf': model, 'link.png': secret, up: root, 'near.png': 'maps/own.png' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, 'in', name));
  const { glb, rig } = await rigger.rig(join(root, 'in/a.gltf'), GEOMETRIC);
  expect(jsonOf(glb).images).toHaveLength(1);
  expect(rig.report.warnings.filter((warning) => warning.startsWith('Its texture'))).toHaveLength(
    uris.length - 1,
  );
});
