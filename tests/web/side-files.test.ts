import { zipSync } from 'fflate';
import type { NamedFile } from 'marrow-rig';
import { expect, test } from 'vitest';
import { bytesOf, FIGURE, figureObj, PNG } from './support/figure.js';
import { Fixture } from './support/gltf.js';
import { expectValid, jsonOf, read, sharedRigger } from './support/inspect.js';

const rigger = sharedRigger();
const drop = (files: Record<string, Uint8Array>): NamedFile[] =>
  Object.entries(files).map(([name, data]) => ({ name, data }));
const imagesOf = async (glb: Uint8Array) =>
  (await read(glb))
    .getRoot()
    .listTextures()
    .map((texture) => texture.getImage());

function texturedObj(texture: string) {
  return {
    'hero/hero.obj': figureObj('mtllib my hero.mtl\nusemtl skin'),
    'hero/my hero.mtl': bytesOf(`newmtl skin\nKd 1 0 0\nmap_Kd ${texture}\n`),
    'hero/maps/my skin.png': PNG,
    'hero/maps/old.tga': new Uint8Array(40),
  };
}

test.each([
  'maps/my skin.png',
  '-s 2 2 -clamp on maps\\My Skin.PNG',
  'C:\\Users\\Zoë\\my skin.png',
  '"/home/zoe/my skin.png"',
])('an OBJ finds the texture %s', async (texture) => {
  const { glb, rig } = await rigger.rig(drop(texturedObj(texture)));
  await expectValid(glb);
  expect(await imagesOf(glb)).toEqual([PNG]);
  expect(rig.report.warnings.join()).not.toContain('texture');
});

test('a WebP texture is kept, but not required of an importer', async () => {
  const redPixel = Buffer.from('UklGRhwAAABXRUJQVlA4TA8AAAAvAAAAAAcQ/Y/+ByKi/wEA', 'base64');
  const { glb, rig } = await rigger.rig(drop({ ...texturedObj('skin.webp'), 'hero/skin.webp': redPixel }));
  await expectValid(glb);
  expect(jsonOf(glb).extensionsUsed).toEqual(['EXT_texture_webp']);
  expect(jsonOf(glb).extensionsRequired).toBeUndefined();
  expect(rig.report.notices).toContainEqual({
    code: 'TEXTURE_NEEDS_EXTENSION',
    joints: [],
    values: { extension: 'EXT_texture_webp' },
  });
});

test.each([
  ['absent.png', 'is missing'],
  ['maps/old.tga', 'glTF cannot hold'],
  ['../../secret.png', 'outside'],
  ['https://example.invalid/a.png', 'never fetches'],
])('the texture %s is a warning, and the colour stands in', async (texture, cause) => {
  const { glb, rig } = await rigger.rig(drop(texturedObj(texture)));
  await expectValid(glb);
  expect(rig.report.warnings).toContainEqual(expect.stringContaining(cause));
  expect(jsonOf(glb).materials?.[0]?.pbrMetallicRoughness?.baseColorFactor).toEqual([1, 0, 0, 1]);
});

test('a zip, even inside another, opens like its files', async () => {
  const files = texturedObj('maps/my skin.png');
  const { glb } = await rigger.rig(drop(files));
  const zip = zipSync({ ...files, '__MACOSX/._a.obj': PNG });
  expect((await rigger.rig(zip)).glb).toEqual(glb);
  expect((await rigger.rig(new File([zipSync({ 'source/hero.zip': zip })], 'download.zip'))).glb).toEqual(
    glb,
  );
});

test.each([
  ['UTF-16', '\ufeff', 'utf16le'],
  ['Latin-1', '', 'latin1'],
] as const)('%s text reads like UTF-8', async (_, mark, encoding) => {
  const encoded = Buffer.from(mark + new TextDecoder().decode(figureObj('o Zoë')), encoding);
  expect((await rigger.rig(encoded)).glb).toEqual((await rigger.rig(figureObj('o Zoë'))).glb);
});

test('a binary PLY with a Latin-1 header finds its texture, and keeps its data', async () => {
  const ply = (encoding: BufferEncoding) => {
    const header = [
      'ply\nformat binary_little_endian 1.0\ncomment TextureFile Zoë.png',
      `element vertex ${FIGURE.positions.length / 3}`,
      ...['x', 'y', 'z', 's', 't'].map((name) => `property float ${name}`),
      `element face ${FIGURE.indices.length / 3}\nproperty list uint uint vertex_indices\nend_header\n`,
    ];
    const vertices = [...FIGURE.positions].flatMap((value, at) => (at % 3 === 2 ? [value, 0, 0] : value));
    const faces = [...FIGURE.indices].flatMap((index, at) => (at % 3 === 0 ? [3, index] : index));
    const body = [new Float32Array(vertices), new Uint32Array(faces)].map(({ buffer }) =>
      Buffer.from(buffer),
    );
    return drop({
      'a.ply': Buffer.concat([Buffer.from(header.join('\n'), encoding), ...body]),
      'Zoë.png': PNG,
    });
  };
  const { glb } = await rigger.rig(ply('latin1'));
  expect(jsonOf(glb).images).toHaveLength(1);
  expect(glb).toEqual((await rigger.rig(ply('utf8'))).glb);
});

test('a name in a legacy code page matches between a material file and a zip', async () => {
  // Shift JIS for a katakana A. Decoders of Latin-1 disagree on its first byte.
  const encoded = (bytes: Uint8Array) =>
    Buffer.from(Buffer.from(bytes).toString('latin1').replaceAll('@@.png', '\x83\x41.png'), 'latin1');
  const files = Object.entries({ ...texturedObj('@@.png'), 'hero/@@.png': PNG }).map(([path, bytes]) => [
    path,
    encoded(bytes),
  ]);
  const { glb } = await rigger.rig(encoded(zipSync(Object.fromEntries(files), { level: 0 })));
  expect(jsonOf(glb).images).toHaveLength(1);
});

test.each(['data/my%20mesh.bin', 'data\\my mesh.bin', './DATA/My Mesh.bin'])(
  'a glTF with a BOM finds the buffer %s',
  async (uri) => {
    const fixture = new Fixture();
    const gltf = Buffer.concat([bytesOf('\ufeff'), fixture.bytes(uri)]);
    await expectValid((await rigger.rig(drop({ 'a.gltf': gltf, 'data/my mesh.bin': fixture.binary }))).glb);
  },
);

test('a glTF loses only the texture whose image is missing', async () => {
  const fixture = new Fixture().with({
    images: [{ uri: 'absent.png' }, { uri: 'here.png' }],
    textures: [{ source: 0 }, { source: 1 }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } }, emissiveTexture: { index: 1 } }],
  });
  const { glb, rig } = await rigger.rig(drop({ 'a.gltf': fixture.bytes(), 'here.png': PNG }));
  await expectValid(glb);
  expect(jsonOf(glb).materials).toEqual([{ pbrMetallicRoughness: {}, emissiveTexture: { index: 0 } }]);
  expect(await imagesOf(glb)).toEqual([PNG]);
  expect(rig.report.warnings).toContainEqual(expect.stringContaining('absent.png'));
});

test('of several models the best format is used, with a warning', async () => {
  const character = await rigger.open(drop({ 'a.obj': figureObj(), 'b.gltf': new Fixture().bytes() }));
  expect(character.name).toBe('b.gltf');
  expect((await character.rig()).report.warnings).toContainEqual(expect.stringContaining('2 models'));
});
