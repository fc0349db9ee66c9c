import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { RigError } from 'marrow-rig';
import { expect, test } from 'vitest';
import { bytesOf, PNG } from './support/figure.js';
import { Fixture } from './support/gltf.js';
import { jsonTextOf, sharedRigger } from './support/inspect.js';

const rigger = sharedRigger();

const ply = (properties: string) =>
  bytesOf(`ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\n${properties}end_header\n0 0\n`);
const chain = (length: number) =>
  Array.from({ length }, (_, node) => (node + 1 < length ? { children: [node + 1] } : { mesh: 0 }));

function claiming(count: number): Uint8Array {
  const fixture = new Fixture();
  fixture.accessors[2] = { componentType: 5125, type: 'SCALAR', count };
  return fixture.bytes();
}

function zipClaiming(size: number): Uint8Array {
  const zip = Buffer.from(zipSync({ 'a.obj': randomBytes(size / 500) }));
  zip.writeUInt32LE(size, zip.lastIndexOf('PK\x01\x02') + 24);
  return zip;
}

test.each([
  ['empty.glb', new Uint8Array(), 'INVALID_FILE', 'empty'],
  ['a.glb', PNG, 'UNSUPPORTED_FORMAT', 'picture'],
  ['a.glb', bytesOf('version https://git-lfs.github.com/spec/v1\n'), 'INVALID_FILE', 'git lfs pull'],
  ['a.glb', bytesOf('<!DOCTYPE html>'), 'UNSUPPORTED_FORMAT', 'web page'],
  ['a.fbx', bytesOf('Kaydara FBX Binary'), 'INVALID_FILE', 'cut short'],
  ['a.blend', bytesOf('BLENDER-v304'), 'UNSUPPORTED_FORMAT', 'Export'],
  ['a.zip', zipSync({ 'hero.dae': PNG }), 'UNSUPPORTED_FORMAT', 'hero.dae'],
  ['a.zip', zipClaiming(1_100_000_000), 'TOO_LARGE', '1 GiB'],
  ['a.ply', ply('property float f_dc_0\n'), 'UNSUPPORTED_FORMAT', 'splats'],
  ['a.ply', ply(''), 'NO_TRIANGLES', 'point cloud'],
  ['a.obj', bytesOf('v 0 0 0\nv 1 x 0\n'), 'INVALID_FILE', 'line 2'],
  ['a.obj', bytesOf('v 0 0 0\nf 1 1 1\n'), 'NO_SURFACE', ''],
  ['a.gltf', bytesOf('{"asset":{"version":"1.0"}}'), 'UNSUPPORTED_FORMAT', 'glTF 2.0'],
  ['a.gltf', new Fixture().bytes('absent.bin'), 'MISSING_FILE', 'absent.bin'],
  ['a.gltf', new Fixture().bytes('https://example.invalid/a.bin'), 'MISSING_FILE', 'URL'],
  ['a.gltf', new Fixture().with({ nodes: [{ mesh: 0, children: [0] }] }).bytes(), 'INVALID_FILE', 'loop'],
  ['a.gltf', new Fixture().with({ nodes: chain(1001) }).bytes(), 'TOO_LARGE', '1,000 levels'],
  [
    'a.gltf',
    new Fixture().with({ skins: [{ joints: Array(1025).fill(0) }] }).bytes(),
    'TOO_LARGE',
    '1,024 joints',
  ],
  ['a.gltf', claiming(15_000_003), 'TOO_LARGE', '5 million triangles'],
])('case %#, %s, is refused with its name and cause', async (name, data, code, cause) => {
  const error = await rigger.rig({ name, data }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(RigError);
  expect(error).toMatchObject({ code, file: name, message: expect.stringMatching(`^${name}: .*${cause}`) });
});

test('a thousand levels of nodes are within the limit', async () => {
  await expect(rigger.rig(new Fixture().with({ nodes: chain(1000) }).bytes())).resolves.toBeDefined();
});

/** Every place in a JSON value that holds another. */
function placesIn(value: unknown): [owner: Record<string, unknown>, key: string][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, child]) => [
    [value as Record<string, unknown>, key],
    ...placesIn(child),
  ]);
}

const wrong = fc.constantFrom<unknown>(null, -1, 1, 0.5, 99, 2 ** 32, 1e300, 'text', true, [], [null], {});

test('no wrong value in a glTF causes an internal error', async () => {
  const source = new TextDecoder().decode(
    new Fixture().with({ skins: [{ joints: [0] }], images: [{ uri: 'a.png' }] }).bytes(),
  );
  const property = fc.asyncProperty(fc.nat(), wrong, async (pick, value) => {
    const json = JSON.parse(source);
    const places = placesIn(json);
    const [owner = {}, key = ''] = places[pick % places.length] ?? [];
    owner[key] = value;
    const outcome = await rigger.open(bytesOf(JSON.stringify(json))).then(
      (character) => character.dispose(),
      (error) => error,
    );
    expect(outcome?.code, outcome?.message).not.toBe('INTERNAL');
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});

test.each(['saved-v1', 'splats-v1', 'splats-v2'])(
  'no wrong value in the record of %s causes an internal error',
  async (name) => {
    const glb = readFileSync(new URL(`fixtures/${name}.glb`, import.meta.url));
    const text = jsonTextOf(glb);
    const binary = glb.subarray(28 + Buffer.byteLength(text));
    const property = fc.asyncProperty(fc.nat(), fc.nat(), wrong, async (part, pick, value) => {
      const json = JSON.parse(text);
      json.buffers[0].uri = 'a.bin';
      const record = json.skins[0].extras.marrow;
      const member = Object.keys(record)[part % Object.keys(record).length] ?? '';
      const places: ReturnType<typeof placesIn> = [[record, member], ...placesIn(record[member])];
      const [owner = {}, key = ''] = places[pick % places.length] ?? [];
      owner[key] = value;
      const character = await rigger.open([
        { name: 'a.gltf', data: bytesOf(JSON.stringify(json)) },
        { name: 'a.bin', data: binary },
      ]);
      const outcome = await character
        .saved()
        .then(async (saved) => {
          if (!saved?.resumed) return undefined;
          await character.setRig(saved.rig);
          return character.export({ pose: saved.pose });
        })
        .catch((error) => error);
      character.dispose();
      if (outcome instanceof Error) expect(outcome).toMatchObject({ code: 'NEWER_VERSION' });
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  },
);
