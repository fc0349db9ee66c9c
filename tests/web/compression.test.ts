import { createEncoderModule } from 'draco3dgltf';
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { expect, test } from 'vitest';
import { FIGURE, VERTEX_COUNT } from './support/figure.js';
import { Fixture } from './support/gltf.js';
import { expectSameLook, expectValid, jsonOf, sharedRigger } from './support/inspect.js';

const rigger = sharedRigger();

async function expectDecoded(fixture: Fixture, extension: string): Promise<Uint8Array> {
  const { glb } = await rigger.rig(
    fixture.with({ extensionsUsed: [extension], extensionsRequired: [extension] }).bytes(),
  );
  await expectValid(glb);
  await expectSameLook(glb, new Fixture().bytes());
  expect(JSON.stringify(jsonOf(glb))).not.toContain(extension);
  return glb;
}

async function dracoFixture(damage = 0): Promise<Fixture> {
  const draco = await createEncoderModule();
  const [builder, mesh, encoder, encoded] = [
    new draco.MeshBuilder(),
    new draco.Mesh(),
    new draco.Encoder(),
    new draco.DracoInt8Array(),
  ];
  builder.AddFacesToMesh(mesh, FIGURE.indices.length / 3, Uint32Array.from(FIGURE.indices));
  const attributes = {
    POSITION: builder.AddFloatAttribute(mesh, draco.POSITION, VERTEX_COUNT, 3, FIGURE.positions),
    NORMAL: builder.AddFloatAttribute(mesh, draco.NORMAL, VERTEX_COUNT, 3, FIGURE.normals),
    COLOR_0: builder.AddUInt8Attribute(
      mesh,
      draco.COLOR,
      VERTEX_COUNT,
      3,
      new Uint8Array(3 * VERTEX_COUNT).fill(200),
    ),
  };
  encoder.SetEncodingMethod(draco.MESH_SEQUENTIAL_ENCODING);
  const length = encoder.EncodeMeshToDracoBuffer(mesh, encoded) - damage;
  const fixture = new Fixture();
  const bufferView = fixture.addView(Uint8Array.from({ length }, (_, index) => encoded.GetValue(index)));
  for (const accessor of fixture.accessors) delete accessor.bufferView;
  fixture.primitive.attributes.COLOR_0 =
    fixture.accessors.push({ componentType: 5121, normalized: true, type: 'VEC3', count: VERTEX_COUNT }) - 1;
  fixture.primitive.extensions = { KHR_draco_mesh_compression: { bufferView, attributes } };
  return fixture;
}

test('Draco is decoded, with three-byte colours aligned', async () => {
  const glb = await expectDecoded(await dracoFixture(), 'KHR_draco_mesh_compression');
  expect(jsonOf(glb).meshes?.[0]?.primitives[0]?.attributes).toHaveProperty('COLOR_0');
});

test('a damaged Draco stream is refused by name', async () => {
  const message = expect.stringContaining('Draco');
  await expect(rigger.rig((await dracoFixture(500)).bytes())).rejects.toMatchObject({
    code: 'INVALID_FILE',
    message,
  });
});

test.each(['EXT_meshopt_compression', 'KHR_meshopt_compression'])('%s is decoded', async (extension) => {
  await MeshoptEncoder.ready;
  const fixture = new Fixture();
  const stream = MeshoptEncoder.encodeGltfBuffer(
    new Uint8Array(FIGURE.positions.buffer),
    VERTEX_COUNT,
    12,
    'ATTRIBUTES',
  );
  const compressed = {
    ...fixture.bufferViews[fixture.addView(stream)],
    count: VERTEX_COUNT,
    byteStride: 12,
    mode: 'ATTRIBUTES',
  };
  fixture.bufferViews[0] = {
    buffer: 1,
    byteLength: FIGURE.positions.byteLength,
    extensions: { [extension]: compressed },
  };
  await expectDecoded(fixture, extension);
});
