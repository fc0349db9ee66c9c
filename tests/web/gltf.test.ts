import { expect, test } from 'vitest';
import { bytesOf, FIGURE, PNG, rowsOf, VERTEX_COUNT } from './support/figure.js';
import { Fixture } from './support/gltf.js';
import {
  expectSameLook,
  expectValid,
  jsonOf,
  jsonTextOf,
  read,
  sharedRigger,
  shownTriangles,
} from './support/inspect.js';

const rigger = sharedRigger();
const TURN = [0, Math.SQRT1_2, 0, Math.SQRT1_2];

/** Rigs the fixture, and checks that the result is valid and looks as `like` does. */
async function rig(fixture: Fixture, like = fixture) {
  const { glb, rig } = await rigger.rig(fixture.bytes());
  await expectValid(glb);
  await expectSameLook(glb, like.bytes());
  return { glb, rig, json: jsonOf(glb), root: (await read(glb)).getRoot() };
}

const attributeOf = async (glb: Uint8Array, name: string) =>
  (await read(glb)).getRoot().listMeshes()[0]?.listPrimitives()[0]?.getAttribute(name);

test('an untransformed mesh keeps its vertices bit for bit', async () => {
  const { glb } = await rig(new Fixture());
  expect((await attributeOf(glb, 'POSITION'))?.getArray()).toEqual(FIGURE.positions);
  expect((await attributeOf(glb, 'NORMAL'))?.getArray()).toEqual(FIGURE.normals);
});

test('nested, mirrored and uneven transforms are baked into normals, tangents, winding and morphs', async () => {
  const fixture = new Fixture().with({
    nodes: [
      { translation: [3, 0, -2], rotation: TURN, children: [1] },
      { mesh: 0, scale: [-1, 2, 0.5] },
    ],
  });
  fixture.primitive.attributes.TANGENT = fixture.add(Array(VERTEX_COUNT).fill([1, 0, 0, 1]).flat(), 'VEC4');
  const indices = { bufferView: fixture.addView(Uint16Array.of(9)), componentType: 5123 } as const;
  const sparse = {
    count: 1,
    indices,
    values: { bufferView: fixture.addView(Float32Array.of(0.25, 0.25, 0)) },
  };
  const bounds = { min: [0, 0, 0], max: [0.25, 0.25, 0] };
  const shifts =
    fixture.accessors.push({ componentType: 5126, type: 'VEC3', count: VERTEX_COUNT, sparse, ...bounds }) - 1;
  fixture.primitive.targets = [{ POSITION: shifts }];
  fixture.mesh.weights = [0.5];
  const { glb } = await rig(fixture);
  expect((await attributeOf(glb, 'TANGENT'))?.getElement(0, [])).toEqual(
    [0, 0, 1, -1].map((value) => expect.closeTo(value)),
  );
});

test('a mesh under several nodes gets weights for each', async () => {
  const nodes = [
    { mesh: 0, children: [1] },
    { mesh: 0, translation: [1.6, 0, 0] },
  ];
  const { rig: result, json } = await rig(new Fixture().with({ nodes }));
  expect(result.skinWeights.length).toBe(2 * 4 * VERTEX_COUNT);
  expect(json.meshes?.length).toBe(2);
});

test('GPU instances become nodes', async () => {
  const fixture = new Fixture();
  const attributes = { TRANSLATION: fixture.add([0, 0, 0, 1.6, 0, 0], 'VEC3') };
  const extensions = { EXT_mesh_gpu_instancing: { attributes } };
  fixture.with({ nodes: [{ mesh: 0, extensions }], extensionsUsed: Object.keys(extensions) });
  const { json } = await rig(
    fixture,
    new Fixture().with({
      nodes: [
        { mesh: 0, children: [1] },
        { mesh: 0, translation: [1.6, 0, 0] },
      ],
    }),
  );
  expect(json.extensionsUsed).toBeUndefined();
});

test('quantised, interleaved positions keep their place', async () => {
  const fixture = new Fixture().with({
    nodes: [{ mesh: 0, scale: [2, 2, 2] }],
    extensionsUsed: ['KHR_mesh_quantization'],
    extensionsRequired: ['KHR_mesh_quantization'],
  });
  const bufferView = fixture.addView(
    Int16Array.from(rowsOf(FIGURE.positions).flatMap((xyz) => [7, 7, ...xyz.map((x) => x * 16383), 7])),
  );
  Object.assign(fixture.bufferViews[bufferView] ?? {}, { byteStride: 12 });
  fixture.accessors[0] = {
    bufferView,
    byteOffset: 4,
    componentType: 5122,
    normalized: true,
    type: 'VEC3',
    count: VERTEX_COUNT,
  };
  await rig(fixture);
});

test('strips, fans, lines, points and unindexed triangles all get weights', async () => {
  const fixture = new Fixture().with({ nodes: [{ mesh: 0, scale: [-1, 1, 1] }] });
  const attributes = {
    POSITION: fixture.add([0, 1, 0, 0.1, 1, 0, 0, 1.1, 0, 0.1, 1.1, 0, 0, 1.2, 0, 0.1, 1.2, 0], 'VEC3'),
  };
  fixture.mesh.primitives.push(...([0, 1, 4, 5, 6] as const).map((mode) => ({ attributes, mode })));
  const { glb, rig: result } = await rigger.rig(fixture.bytes());
  await expectValid(glb);
  expect(result.skinWeights.length).toBe(4 * (VERTEX_COUNT + 6));
  expect((await shownTriangles(glb)).length).toBe(FIGURE.indices.length / 3 + 2 + 4 + 4);
});

test('a camera under a mesh stays put, and the morph clip follows the mesh', async () => {
  const fixture = new Fixture().with({
    nodes: [
      { name: 'Figure', mesh: 0, translation: [0, 0, 5], children: [1] },
      { name: 'Eye', camera: 0, translation: [0, 2, 0] },
    ],
    cameras: [{ type: 'perspective', perspective: { yfov: 1, znear: 0.1 } }],
  });
  fixture.primitive.targets = [{ POSITION: fixture.add(FIGURE.normals, 'VEC3') }];
  fixture.addClip('Swell', 0, 'weights', fixture.add([0, 1], 'SCALAR'));
  const { root } = await rig(fixture);
  expect(
    root
      .listNodes()
      .find((node) => node.getCamera())
      ?.getWorldTranslation(),
  ).toEqual([0, 2, 5]);
  expect(root.listAnimations()[0]?.listChannels()[0]?.getTargetNode()?.getSkin()).toBeTruthy();
});

test('only the default scene is rigged, and the others still show their meshes', async () => {
  const fixture = new Fixture().with({
    scene: 1,
    scenes: [{ nodes: [0] }, { nodes: [1] }, { nodes: [1] }],
    nodes: [{ mesh: 0 }, { mesh: 0, translation: [1, 0, 0] }],
  });
  const { root, rig: result } = await rig(fixture);
  expect(
    root
      .listScenes()[0]
      ?.listChildren()
      .map((node) => node.getSkin()),
  ).toEqual([null]);
  expect(result.report.warnings).toContainEqual(expect.stringContaining('several scenes'));
});

test('materials, image bytes, extras and unknown extensions come back', async () => {
  const fixture = new Fixture();
  const custom = { ACME_notes: { accessor: fixture.add([4, 2], 'SCALAR') } };
  fixture.primitive.attributes.TEXCOORD_0 = fixture.add(Array(2 * VERTEX_COUNT).fill(0.5), 'VEC2');
  fixture.primitive.material = 0;
  fixture.primitive.extensions = { KHR_materials_variants: { mappings: [{ material: 1, variants: [0] }] } };
  const kept = {
    asset: { version: '2.0', copyright: 'Zoë' },
    materials: [{ emissiveTexture: { index: 0 }, extras: { empty: [], none: null } }, { name: 'Night' }],
    textures: [{ source: 0 }],
    extensions: { ...custom, KHR_materials_variants: { variants: [{ name: 'Night' }] } },
    extensionsUsed: ['ACME_notes', 'KHR_materials_variants'],
  };
  const nodes = [{ mesh: 0, scale: [2, 2, 2], extras: { id: 'HUGE' } }];
  fixture.with({ ...kept, nodes, images: [{ bufferView: fixture.addView(PNG), mimeType: 'image/png' }] });
  const { glb } = await rigger.rig(
    bytesOf(new TextDecoder().decode(fixture.bytes()).replace('"HUGE"', '9007199254740993')),
  );
  await expectValid(glb);
  const json = jsonOf(glb);
  expect(json).toMatchObject(kept);
  expect(json.meshes?.[0]?.primitives[0]?.extensions).toEqual(fixture.primitive.extensions);
  expect(json.accessors?.[custom.ACME_notes.accessor]).toMatchObject({ count: 2, max: [4] });
  expect(jsonTextOf(glb)).toContain('"id":9007199254740993');
  expect((await read(glb)).getRoot().listTextures()[0]?.getImage()).toEqual(PNG);
});

test('a joint and a mesh never share a name', async () => {
  const [taken] = (await rig(new Fixture())).rig.joints.map((joint) => joint.name);
  const { json, rig: result } = await rig(new Fixture().with({ nodes: [{ mesh: 0, name: taken }] }));
  const names = json.nodes?.map((node) => node.name);
  expect(names).toEqual([`${taken}_mesh`, ...result.joints.map((joint) => joint.name)]);
  expect(new Set(names).size).toBe(names?.length);
});

test('a KTX2 image in a core texture slot moves into its extension', async () => {
  const fixture = new Fixture();
  const bufferView = fixture.addView(Uint8Array.from([0xab, ...bytesOf('KTX 20'), 0xbb, 13, 10, 26, 10]));
  fixture.with({ images: [{ bufferView }], textures: [{ source: 0 }] });
  const { glb } = await rigger.rig(fixture.bytes());
  expect(jsonOf(glb).textures).toEqual([{ extensions: { KHR_texture_basisu: { source: 0 } } }]);
});
